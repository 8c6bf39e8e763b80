"""The words by which a notebook's parts are told apart. Numbers, names and layout count in any language."""

import re


def _any(words: str, before: str = r"(?<![a-zà-ÿа-я])", after: str = "") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(words.split())}){after}", re.IGNORECASE)


_QUESTION = """questions? q exercises? ex problems? task part step challenge puzzle aufgabe übung frage teil ejercicio
    pregunta problema apartado exercice partie esercizio domanda exercício questão opgave oefening uppgift oppgave
    tehtävä zadanie úloha feladat soru задание задача упражнение вопрос завдання
    問題? 課題 练习 练习题 习题 问题 문제 bài soal"""
_SOLUTION = r"""solutions? soln answers? ans (?:muster)?lösung(?:en)? loesung(?:en)? antwort(?:en)? soluci[oó]n(?:es)?
    respuestas? réponses? corrig[ée]s? correction soluzion[ei] rispost[ae] solução soluções respostas? resolução
    oplossing(?:en)? antwoord(?:en)? lösning(?:ar)? løsning svar ratkaisu vastaus rozwiązani[ea] odpowiedź řešení
    решени[ея] ответы? розв.язок 解答例? 答え 答案 正解 정답 풀이"""
SOLUTION = "|".join(_SOLUTION.split())
_QUALIFIER = r"(?:(?:model|sample|suggested|possible|example|my|our|the|an?|reference|instructor'?s?)\s+)*"
_POINTS = (
    r"points?|pts?|marks?|credits|p|punkte?|pkt|puntos?|ptos?|pontos?|punt[io]|punten|poäng|poeng|pistettä|bod[yů]?"
)
POINTS_WORD = _any(f"{_POINTS} балл\\w* 点 分 점", after=r"(?![a-z])")

# "Exercise 3", "Q2b", "Part A" or "Aufgabe 6.1", with the number as a group.
NUMBERED = _any(_QUESTION, "", r"\.?\s*(?:n[°o]\.?|#)?\s*(\d+(?:\.\d+)*[a-z]?|(?<=\s)(?-i:[A-H]))(?![a-z\d])")
UNNUMBERED = _any(rf"{_QUESTION} your\sturn bonus todo", "", r"\s*(?:[:.!(–-]|$)")
POINTS = re.compile(
    rf"(?i)((?:\d+(?:[.,]\d+)?\s*\+\s*)*\d+(?:[.,]\d+)?)\s*(?:{_POINTS}|балл\w*|点|分(?=[)\]】])|점)(?![a-zà-ÿ])"
    r"|(?:points?|marks?|punkte|puntos)\s*[:=]\s*(\d+(?:[.,]\d+)?)"
)
TOTAL = _any(r"total\w* gesamt\w* insgesamt totaal всего итого 満点 合計 总分")
EACH = _any("each every je jede\\w* cada chacune? chaque ciascun\\w* каждое 各 每")

ONLY_SOLUTION = re.compile(rf"(?i)\W*{_QUALIFIER}(?:{SOLUTION}|answer key)(?:\W+\w+){{0,3}}\W*")
STARTS_AN_ANSWER = re.compile(
    rf"(?i)[\W_]*{_QUALIFIER}(?:{SOLUTION}|(?-i:A|R)(?=:))\s*(?:\d[\w.]*)?\s*(?:[:：.】\]=–—-]|$)"
)
NAMES_AN_ANSWER = re.compile(rf"(?i)(?:{SOLUTION}) (?:\w{{1,3}} )?(?:{'|'.join(_QUESTION.split())}) ?[\d.]+[a-z]?\W*")
IN_A_TITLE = re.compile(
    rf"(?i)\s*[-–—:,(\[（]*\s*(?:with\s+)?{_QUALIFIER}\b(?:{SOLUTION}|(?-i:KEY))\b(?: key)?\s*[)\]）]?"
)
ASKS = _any(
    r"""write implement define create make complete fill finish fix compute calculate find print draw plot show display
    use return store assign read load select count convert build generate check get sort add given explain describe
    schreib\w* erstell\w* berechne\w* implementier\w* escrib[ae]\w* crea\w* calcul\w* defin\w* implement\w* écri\w*
    ecri\w* crée\w* scriv\w* escrev\w* crie schrijf maak skriv napisz напиши\w* найди\w* посчитай\w* реализуй\w*""",
    before=r"(?:^|[.:!)]\s+|\n)\W*(?:(?:now|next|then|please|finally|first),?\s+)?",
    after=r"\b",
)
EXPLAIN = _any(
    r"""why explain describe discuss justify interpret comment\son in\syour\sown\swords warum erklär erläuter
    begründ por\squé explica pourquoi expliqu perché spiega почему объясни 説明 なぜ 为什么 解释"""
)
GIVEN = _any(
    r"""provided given\s(?:code|to\syou|for\syou|helper) do\snot\s(?:edit|change|modify) don.t\s(?:edit|change|modify)
    run\s(?:this|the\s(?:next|following|cell)) setup\b set-up\b for\sexample[^.\n]*:\W*$ here\sis here.s
    vorgegeben gegeben\b nicht\s(?:ver)?ändern fournie? exécutez proporcionad ejecut[ae] no\smodifi fornit[ao] esegui
    не\sменя запусти 例題"""
)
ALTERNATIVE = _any(
    r"""alternat\w+ another\s(?:way|solution|approach|version)
    (?:faster|shorter|better|second|other)\s(?:way|version|solution)
    also\s(?:works|accept|fine|possible) or\s(?:simply|just|with|using) one-liner otra\s(?:forma|soluci)
    autre\s(?:solution|façon) oder\s(?:so|kürzer) variante oppure altra\ssoluzione outra\s(?:forma|solução)
    можно\sи другой\sспособ 別解 另一种"""
)
FIX = _any(r"fix bugs? buggy debug\w* fehler\w* corrig[ei]\w* errore?s? исправ\w*", after=r"\b")
HINT = re.compile(
    r"(?i)[\W_]*(hints?|notes?|tips?|hinweis|tipp|pista|indice|suggerimento|dica|подсказка|ヒント|提示)\b"
)
PLACEHOLDER = re.compile(
    r"(?i)\W*((write|type|put|enter|insert|add)\s+)?((your|the)\s+)?(code|answer|solution|response)\s+(goes\s+)?here\b.{0,30}"
)
CALLED = r"(?:variables?|called|named|namens|llamad[ao]|appelée?|chiamat[ao]|in|into|to|as)\s+"
ANY_ORDER = _any(
    r"""in\sany\sorder order\s(?:\w+\s){0,3}(?:does\s?n.t\smatter|not\simportant|irrelevant)
    beliebiger\sreihenfolge cualquier\sorden n.importe\squel\sordre в\sлюбом\sпорядке"""
)
