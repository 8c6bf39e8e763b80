"""Gives those whom a team names, and who handed in nothing themselves, a copy of the team's work."""

from dataclasses import replace

from autograder.gradebook.attempts import History, teammate_key
from autograder.gradebook.doubts import Choice, Doubt, Hold
from autograder.gradebook.events import Accepted, Excused, Ignored, Team, Verb
from autograder.gradebook.record import Record, latest, value_of
from autograder.platforms import platform_of
from autograder.platforms.people import Person
from autograder.roster.matcher import Matcher, distinct


def add_teammates(histories: list[History], matcher: Matcher, record: Record, in_ties: list[Person]) -> list[History]:
    """Returns a history for each teammate who handed in nothing, and sets every student's `teams`."""
    named: dict[int, tuple[Person, list[History]]] = {}
    for history in histories:
        for person in _team(history, matcher, record):
            if not value_of(record.on_attempts(history.attempt_ids, teammate_key(person)), Ignored):
                named.setdefault(person.row, (person, []))[1].append(history)
    by_row = {history.person.row: history for history in histories if history.person}
    taken, teammates = {history.student.casefold() for history in histories}, []
    for row, (person, teams) in sorted(named.items()):
        if row in by_row:
            by_row[row].teams = teams
            by_row[row].doubts += _doubts_about_a_group(by_row[row])
        elif person not in in_ties:
            teammates.append(_teammate(person, teams, taken, record, matcher))
    return teammates


def _team(history: History, matcher: Matcher, record: Record) -> list[Person]:
    if history.person is None:
        return []
    decided = value_of(record.on_attempts(history.attempt_ids), Team)
    if decided is not None:
        found = [matcher.directory.labelled(name) for name in decided]
        lost = [name for name, people in zip(decided, found, strict=True) if len(people) != 1]
        text = f"The team of {history.student} has {' and '.join(lost)}, whom today's roster cannot tell."
        history.doubts += [Doubt(history.student, text, [Choice(Verb.TEAM)])] if lost else []
        return [people[0] for people in found if len(people) == 1 and people[0] is not history.person]
    others, problems = matcher.team_of(history.origin, history.person, history.counted.names)
    choices = [Choice(Verb.TEAM), Choice(Verb.TEAM, "none")]
    history.doubts += [Doubt(history.student, problem, choices) for problem in problems]
    # One whom the instructor has dealt with must not vanish because a later attempt leaves their name out.
    teams = [matcher.team_of(history.origin, history.person, attempt.names)[0] for attempt in history.wanted]
    kept = [each for team in teams for each in team if record.on_attempts(history.attempt_ids, teammate_key(each))]
    return distinct([*others, *kept])


def _doubts_about_a_group(history: History) -> list[Doubt]:
    """Asks about later work of the same group, which a platform may have filed under another member."""
    for team in history.teams:
        is_newer_work = team.origin.order > history.origin.order and team.counted.content != history.counted.content
        if is_newer_work and platform_of(team.origin).is_same_group(team.origin, history.origin):
            text = f"{team.student} is later work of the same group as {history.student}. Ignore this to share that."
            return [Doubt(history.student, text, [Choice(Verb.IGNORED)], Hold.UNLESS_ALLOWED)]
    return []


def _teammate(person: Person, teams: list[History], taken: set[str], record: Record, matcher: Matcher) -> History:
    student = teammate_key(person)
    while student.casefold() in taken:
        student += "-team"
    taken.add(student.casefold())
    history = replace(teams[0], person=person, teams=teams, doubts=[], former_ids=set(), senders={})
    confirmed = record.confirmed_teams(history)
    team = (confirmed or teams)[0]
    note = f"Nothing was handed in under this name. The mark of {team.student}, whose team names them, is offered."
    if confirmed:
        note = f"The work of {team.student}, whose team names this student, counts for them too."
    origin = replace(team.origin, student=student, name=person.name, ids=person.ids, teammate_of=team.student)
    history.origin = replace(origin, platform="", upload_prefix="", notes=[note])
    history.attempts, history.counted, history.attempt_ids = team.attempts, team.counted, team.attempt_ids
    history.ignored = team.ignored
    events = record.on_student(history)
    if value_of(events, Excused):
        return history
    is_decided = latest(events, Accepted, team.counted.content) or value_of(record.on_student(team), Team)
    named = matcher.team_of(team.origin, team.person, team.counted.names)[0] if team.person else [person]
    if not is_decided and person not in named:
        text = f"The attempt of {team.student} that counts no longer names {person.label}, as an earlier one did."
    elif len({each.counted.content for each in confirmed or teams}) > 1:
        owners = " and ".join(each.student for each in confirmed or teams)
        text = f"{person.label} is named by {owners}, whose work differs. The mark of {team.student} is offered."
    elif not confirmed:
        text = f"{person.label} handed in nothing, and is offered the mark of {team.student}, whose team names them."
    else:
        return history
    history.doubts.append(Doubt(student, text, [Choice(Verb.ACCEPTED), Choice(Verb.IGNORED)], Hold.UNLESS_ALLOWED))
    return history
