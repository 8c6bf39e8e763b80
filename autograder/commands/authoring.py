"""The commands that make, prove and hand out assignments: init, new, release, site, audit and gradescope."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.options import CourseOption, Id, Ids
from autograder.errors import UserError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")]) -> None:
    """Copy the bundled course into a folder of your own."""
    from autograder.course.scaffold import init_course

    init_course(folder)
    print(f"The course is in {folder}. Keep it private: solutions/ holds the answers.")


def new(
    id: Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="The new assignment's id, such as dice.")],
    notebook: Annotated[
        Path | None, typer.Option("--from", metavar="NOTEBOOK", help="A notebook of yours, with model answers.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Make an assignment of your own notebook, or add a small working one to change."""
    from autograder.commands.output import short
    from autograder.course.discovery import course_to_add_to, own_course
    from autograder.course.scaffold import new_assignment

    if notebook:
        from autograder.commands.import_table import print_import
        from autograder.importer.importer import import_notebook

        print_import(id, import_notebook(course_to_add_to(course), id, notebook))
    else:
        folder = new_assignment(own_course(course), id)
        print(f"Wrote {short(folder)}. Edit it, then run `autograder release {id}` and `autograder audit {id}`.")


def release(
    ids: Ids = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a students-only folder to publish.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the students' notebooks from solutions/."""
    from autograder.commands.output import short
    from autograder.course.discovery import find_course, own_course
    from autograder.importer.importer import missing_cases
    from autograder.release import notebooks

    found = find_course(course, ids or []) if to else own_course(course, ids or [])
    for path in notebooks.release(found, ids or [], to):
        print(f"Wrote {short(path)}")
    for id in (id for id in ids or found.ids if id in found.own_ids):
        for name, lines in missing_cases(found.assignment(id)):
            print(
                f"\nIn {id}, {name} has no hidden case. You can paste these under its `# Hidden cases`:",
                *lines,
                sep="\n",
            )


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the site goes.")],
    runtime: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A local copy of Pyodide, for a site that needs no other host.")
    ] = None,
    course: CourseOption = None,
) -> None:
    """Build the browser edition: a static site of the released assignments."""
    if not all(map(find_spec, ["jupyterlite_core", "jupyterlite_pyodide_kernel"])):
        raise UserError('The site needs the extra `site`. To add it, run: pip install "/path/to/the/clone[site]"')
    from autograder.audit.site import require_no_leak
    from autograder.browser.build import site_files
    from autograder.browser.folder import lessons_in, require_own_folder, write_site
    from autograder.browser.lessons import released_lessons
    from autograder.browser.runtime import local_runtime
    from autograder.course.discovery import find_course
    from autograder.files import MB
    from autograder.programs import quoted
    from autograder.text import counted

    found = find_course(course, [])
    require_own_folder(found, folder)
    local = local_runtime(runtime) if runtime else None
    lessons = released_lessons(found, print)
    if gone := ", ".join(sorted(lessons_in(folder) - {lesson.assignment.id for lesson in lessons})):
        if not course and not found.holds_working_folder:
            raise UserError(
                f"{folder} is another course's site, with {gone}. Go to its folder, or name it with --course."
            )
        print(f"Warning: the site no longer has {gone}. Students cannot save more work there.")
    for lesson in lessons:
        for warning in require_no_leak(found, lesson):
            print(f"Warning: {warning}")
        if not lesson.asks_for_name:
            print(f"Warning: {lesson.assignment.id} has no `Name:` line, so a download will not say whose it is.")
        if local and (lacking := local.lacks(lesson)):
            print(f"Warning: {lesson.assignment.id} imports {', '.join(lacking)}, which {runtime} does not have.")
    if not local and (folder / "pyodide").is_dir():
        print("Warning: without --runtime, the site loses its own Python, and browsers will fetch it from a CDN.")
    files = site_files(found, lessons, local)
    write_site(folder, files)
    size = sum(map(len, files.values())) / MB
    print(f"Wrote {counted(len(lessons), 'lesson')} of the course in {found.root} to {folder} ({size:.0f} MB).")
    serve = f"python -m http.server -b 127.0.0.1 -d {quoted(str(folder))}"
    print(f"To look at it, run this and open http://localhost:8000: {serve}")


def audit(
    ids: Ids = None,
    site: Annotated[Path | None, typer.Option(metavar="DIR", help="Audit this built site instead.")] = None,
    course: CourseOption = None,
) -> None:
    """Prove that assignments are fit to hand out."""
    from autograder.audit.audit import audit_assignment
    from autograder.commands.output import print_audit
    from autograder.course.discovery import find_course

    found = find_course(course, ids or [])
    if site:
        from autograder.audit.site import audit_site

        if ids:
            raise UserError("--site audits the whole site, so name no assignment with it.")
        raise typer.Exit(0 if print_audit(f"The site in {site}", audit_site(found, site)) else 1)
    titles = {id: found.entry(id).title for id in ids or found.ids}
    passed = [print_audit(title, audit_assignment(found, id)) for id, title in titles.items()]
    raise typer.Exit(0 if all(passed) else 1)


def gradescope(
    id: Id,
    to: Annotated[Path | None, typer.Option(metavar="FILE.zip", help="Default: ASSIGNMENT-gradescope.zip.")] = None,
    course: CourseOption = None,
) -> None:
    """Build the autograder zip for Gradescope."""
    from autograder.course.discovery import find_course
    from autograder.gradescope.pack import pack

    to = to or Path(f"{id}-gradescope.zip")
    found = find_course(course, [id])
    pack(found, id, to)
    questions = found.assignment(id).questions.values()
    if unsure := [each.name for each in questions if not each.is_confirmed or any(t.is_made_up for t in each.trials)]:
        print(f"Warning: on Gradescope, a case that is not confirmed costs the points. Look at: {', '.join(unsure)}")
    print(f"Wrote {to}. It holds the answers, so upload it to Gradescope only.")
