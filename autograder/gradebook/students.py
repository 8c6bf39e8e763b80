"""Works out the class from all its attempts, the roster and the decisions: who handed in what, and what counts."""

from dataclasses import replace

from autograder.gradebook.attempts import Attempt, History, InUtc, in_order, is_known_to_be_later
from autograder.gradebook.doubts import Choice, Doubt, Hold
from autograder.gradebook.events import ChosenAttempt, Ignored, Moved, Owner, Verb
from autograder.gradebook.record import Record, latest, value_of
from autograder.gradebook.senders import group_by_sender, renamed_from, split_since
from autograder.gradebook.teammates import add_teammates
from autograder.platforms import platform_of
from autograder.platforms.base import safe_id
from autograder.platforms.people import Person, Roster
from autograder.roster.matcher import Matcher, RosterMatch
from autograder.words import Vocabulary


def work_out_students(
    attempts: list[Attempt], roster: Roster | None, record: Record, vocabulary: Vocabulary, in_utc: InUtc
) -> tuple[dict[str, History], list[Person]]:
    """Returns each student's history by id, and the people on the roster who have none."""
    split = split_since(attempts)
    groups = group_by_sender([_as_decided(each, record) for each in attempts if each.id not in split], vocabulary)
    histories = [_history(student, {student: group}, record, in_utc) for student, group in groups.items()]
    matcher = Matcher(roster, vocabulary, list(groups)) if roster else None
    claims: dict[object, list[History]] = {}
    in_ties: list[Person] = []
    for history in (history for history in histories if not history.is_ignored):
        decided = _decided_owner(history, record)
        if matcher is None:  # Then a decision can only name another student.
            claims.setdefault((decided or history.student).casefold(), []).append(history)
        elif (match := matcher.match(history.origin, history.counted.names, decided)).problem:
            history.doubts.append(_doubt_about_owner(match, history, record))
            in_ties += match.people
        else:
            history.person = match.people[0]
            if other := _other_owner_of_newer_file(history, matcher, record, vocabulary):
                history.doubts.append(_doubt_about_newer_file(history, other.people or [history.person]))
                in_ties += other.people  # They may have written it themselves, so they are not offered it as teammates.
            claims.setdefault(history.person.row, []).append(history)
    for rivals in (rivals for rivals in claims.values() if len(rivals) > 1):
        in_ties += [rivals[0].person] if rivals[0].person else []
        if _may_be_one_student(rivals):
            histories = [each for each in histories if each not in rivals] + [_merged(rivals, record, in_utc)]
    for history in histories:
        history.former_ids = {id for id in split if any(part.id in history.attempt_ids for part in split[id])}
    histories.sort(key=lambda history: history.student.casefold())
    if matcher:
        histories += add_teammates(histories, matcher, record, in_ties)
    else:
        _doubt_renamed_files(histories, record, vocabulary)
    present = {person.row for person in [*in_ties, *(history.person for history in histories)] if person}
    missing = [person for person in roster.people if person.row not in present] if roster else []
    return {each.student: each for each in sorted(histories, key=lambda each: each.student.casefold())}, missing


def _as_decided(attempt: Attempt, record: Record) -> Attempt:
    """Returns the attempt under the id of the student that it was moved to, if it was. Its own id stays the same."""
    if not (owner := value_of(record.on_attempt(attempt), Moved)):
        return attempt
    moved = replace(attempt, origin=replace(attempt.origin, student=safe_id(owner), name="", platform="", ids=[owner]))
    vars(moved).update(id=attempt.id, handing_in=attempt.handing_in)
    return moved


def _history(student: str, senders: dict[str, list[Attempt]], record: Record, in_utc: InUtc) -> History:
    group = [attempt for attempts in senders.values() for attempt in attempts]
    wanted = [attempt for attempt in group if not value_of(record.on_attempt(attempt), Ignored)]
    # Those that are left out keep their numbers, and their marks on answers that are the same.
    ignored = [attempt for attempt in group if attempt.content not in {each.content for each in wanted}]
    attempts, ids = in_order(wanted + ignored, in_utc), {attempt.id for attempt in group}
    history = History(attempts[-1].origin, attempts, attempts[-1], ids, ignored=ignored, senders=senders)
    choice = latest(record.on_attempts(ids), ChosenAttempt)
    chosen = next((each for each in history.wanted if choice and each.content == choice.subject.content), None)
    history.counted = chosen or history.wanted[-1]
    history.origin = replace(history.counted.origin, student=student)
    history.is_ignored = not wanted or _decided_owner(history, record) == ""
    if not history.is_ignored:
        history.doubts += _attempt_doubts(history, choice.value if choice and chosen else None, in_utc)
    return history


def _other_owner_of_newer_file(
    history: History, matcher: Matcher, record: Record, vocabulary: Vocabulary
) -> RosterMatch | None:
    """Returns a file's own match, if only an earlier file of that name was assigned and the name is no evidence."""
    counted, events = history.counted, record.on_attempt(history.counted)
    is_inherited = _owner_by_event(history, record) and not (value_of(events, Owner) or value_of(events, Moved))
    if not is_inherited or counted.origin.platform:
        return None
    match = matcher.match(history.origin, counted.names, None)
    is_same = match.people == [history.person] or (not match.people and vocabulary.own_words(counted.origin.student))
    return None if is_same else match


def _doubt_about_newer_file(history: History, offered: list[Person]) -> Doubt:
    assert history.person
    counted = history.counted
    text = f"An earlier {history.student} came from {history.person.label}, but {counted.path} may be somebody else's."
    choices = [Choice(Verb.IS), *(Choice(Verb.IS, each.reference) for each in offered)]
    return Doubt(f"{history.student}#{history.attempts.index(counted) + 1}", text, choices, Hold.ALWAYS)


def _doubt_renamed_files(histories: list[History], record: Record, vocabulary: Vocabulary) -> None:
    """With no roster, only the instructor knows whether "Ana Li (1)" is Ana Li again."""
    by_words: dict[tuple[str, ...], list[History]] = {}
    for history in sorted(histories, key=lambda each: len(each.student)):
        words = tuple(vocabulary.own_words(history.counted.origin.student))
        if words and not history.is_ignored and not history.origin.platform:
            by_words.setdefault(words, []).append(history)
    for group in by_words.values():
        for later, earlier in renamed_from([each.counted for each in group]).items():
            history, first = group[later], group[earlier].student
            if not _decided_owner(history, record):
                text = f"{history.student} is graded as a student of their own, but may be {first} again."
                choices = [Choice(Verb.IS, first), Choice(Verb.IS, history.student)]
                history.doubts.append(Doubt(history.student, text, choices))


def _doubt_about_owner(match: RosterMatch, history: History, record: Record) -> Doubt:
    choices = [Choice(Verb.IS), *(Choice(Verb.IS, each.reference) for each in match.offered), Choice(Verb.IGNORED)]
    doubt = Doubt(history.student, match.problem, choices, Hold.ALWAYS)
    label = history.counted.origin.student
    if label == history.student or not (alias := record.aliases.get(label)):
        return doubt
    text = f"{doubt.text} The alias for {label} no longer counts, since several files are called that."
    return replace(doubt, text=text, choices=[*doubt.choices, Choice(Verb.IS, alias)])


def _attempt_doubts(history: History, seen: list[str] | None, in_utc: InUtc) -> list[Doubt]:
    """Asks which attempt counts, if that is unclear. `seen` has the hashes of those that the instructor chose among."""
    student, counted, count = history.student, history.counted, len(history.attempts)
    choices = [Choice(Verb.ATTEMPT, str(number)) for number in range(count, 0, -1)][:4]
    start = f"Attempt {history.attempts.index(counted) + 1} of {count} was graded for {student}"
    if seen is not None:
        doubt = Doubt(student, f"{start}, as you chose, but another has come since.", choices, Hold.UNLESS_ALLOWED)
        return [doubt] if any(attempt.content not in seen for attempt in history.wanted) else []
    unsure = [other for other in history.wanted[:-1] if not is_known_to_be_later(counted, other, in_utc)]
    if not unsure:
        return []
    rivals = [(n, each) for n, each in enumerate(history.attempts, 1) if each in [*unsure, counted]]
    places = "; ".join(f"{n}: {each.path or 'received earlier'}" for n, each in rivals)
    if all(_differ_only_by_download(counted, other) for other in unsure):
        return [Doubt(student, f"{start}, since its download is the newest. They have no times ({places}).", choices)]
    return [Doubt(student, f"{start}, but nothing says which is the latest ({places}).", choices, Hold.UNLESS_ALLOWED)]


def _differ_only_by_download(one: Attempt, other: Attempt) -> bool:
    known = [(each.origin.student, each.origin.submitted_at, each.origin.order) for each in (one, other)]
    return known[0] == known[1] and one.download != other.download


def _owner_by_event(history: History, record: Record) -> str | None:
    ids = [id for attempts in history.senders.values() for each in attempts for id in (each.id, each.handing_in)]
    events = record.on_attempts(ids)
    return value_of(events, Owner) or value_of(events, Moved)


def _decided_owner(history: History, record: Record) -> str | None:
    """Returns the owner that a decision or an alias gives, or None. An alias of "" leaves the submission out."""
    return _owner_by_event(history, record) or record.aliases.get(history.student)


def _may_be_one_student(rivals: list[History]) -> bool:
    """Whether submissions that fit one person can be merged. If one platform gave them two ids, each gets a doubt."""
    platforms = [each.origin.platform for each in rivals if each.origin.platform]
    if len(platforms) == len(set(platforms)):
        return True
    person = rivals[0].person
    text = f"Tie: {' and '.join(each.student for each in rivals)} both fit {person.label if person else 'one student'}."
    for history in rivals:
        history.doubts.append(Doubt(history.student, text, [Choice(Verb.IS), Choice(Verb.IGNORED)], Hold.ALWAYS))
        history.person = None
    return False


def _merged(rivals: list[History], record: Record, in_utc: InUtc) -> History:
    def precedence(each: History) -> tuple[bool, bool, bool, str]:
        keeps_id = platform_of(each.origin).fixes_student_ids
        return not keeps_id, not each.origin.platform, bool(_decided_owner(each, record)), each.student

    first = min(rivals, key=precedence)
    merged = _history(first.student, {each.student: each.senders[each.student] for each in rivals}, record, in_utc)
    merged.person = first.person
    merged.doubts += [doubt for each in rivals for doubt in each.doubts if doubt.holds == Hold.ALWAYS]
    return merged
