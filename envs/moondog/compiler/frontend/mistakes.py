"""Turns a page of Numba's complaints into one sentence about the author's line, with what to write instead."""

import inspect
import re
from collections.abc import Iterable

from moondog import checks
from moondog.compiler.records import fields, name_of
from moondog.compiler.units import Function, RuleError, Slot, mistake, slots

NO_ALLOCATION = "a rule has no lists, dicts, sets or text: use a Record, an Array, a table() or the bits of an int"
_LOOP = "write a for loop over its items"
_LAST_RESORT = "keep to numbers, records, arrays and tuples, with if, while and for"

# Numba's words, and ours. The first that matches is used.
_SENTENCES = {
    r"NameError: (name '\w+' is not defined)": r"\1",
    r"Untyped global name '(\w+)'.*<class 'function'>": r"\1 needs @rule above it, so that rules can call it",
    r"Untyped global name 'reversed'": "a rule cannot use reversed; write range(count - 1, -1, -1)",
    r"Untyped global name '(\w+)'.*<class '(dict|list|set)'>": r"a rule cannot use \1, which is a \2; use a table()",
    r"Untyped global name '(\w+)'.*<class '(\w+)'>": rf"a rule cannot use \1, which is a \2; {_LAST_RESORT}",
    r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'": rf"a rule cannot use \2.\1; {_LAST_RESORT}",
    r"Unknown attribute '(append|pop|remove|insert|extend)' of type Array": (
        r"an Array has a fixed length, so it has no \1; keep a count beside it, or keep a set as the bits of an int"
    ),
    r"Unknown attribute '(\w+)' of type Array": rf"an Array has no \1; {_LOOP}",
    r"Unknown attribute 'bit_count' of type int": "an int has no methods in a rule; write count_bits(number)",
    r"Unknown attribute '(\w+)' of type (int|float|bool)$": r"this is a plain \2, which has no \1 in a rule",
    r"Unknown attribute '([a-z]\w*)' of type Names": (
        r"a rule cannot call \1; a member is a plain int there, so compare it, or write action - Action.FAMILY"
    ),
    r"Unknown attribute '(\w+)' of type Names<int>\((\w+)\)": r"\2 has no member \1",
    r"Invalid use of Names<int>\((\w+)\)": r"a rule cannot call \1; a member is a plain int, so use the number itself",
    r"Invalid use of type\[(\w+)\]": r"a rule cannot make a record in this way; write local(\1)",
    r"Cannot capture the non-constant|make_function": f"a rule has no lambda or inner function; {_LOOP}, or a @rule",
    r"yield in a closure": f"a rule has no generators; {_LOOP}",
    r"Cannot cast .* to Array": "only an Array can be assigned to an Array; write clear(array), or a for loop",
    r"Cannot unify (\S+) and (\S+) for '([^.']+)": r"\3 is sometimes \1 and sometimes \2; use a variable for each",
    r"No conversion from (\S+) to (\S+) for": r"it returns \1 here, but is declared to return \2",
    r"reflected (list|set)|NRT required|unicode_type|Literal\[str\]|DictType|list\(|set\(": NO_ALLOCATION,
}
# For a call or an operator, as in "getitem(Array[int], float)".
_REMEDIES = {
    r"etitem\(Array.*slice": "there are no slices, so loop over a range of indices",
    r"etitem\(Array.*Tuple": "index one level at a time, as in array[row][column]",
    r"etitem\(Array[^,]*, float": "an index is an int, so divide with //",
    r"^bool\(Array": "write any(array)",
    r"Array|[Gg]enerator": _LOOP,
    r"None": "a rule has no None, so use a number such as -1",
    r"": _LAST_RESORT,
}


def explained(function: Function, error: Exception, known: Iterable[Function]) -> RuleError:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    text = re.sub(r"Literal\[(int|bool)\]\(\w+\)", r"\1", text).replace("int64", "int").replace("float64", "float")
    line = getattr(error, "line", None) or getattr(getattr(error, "loc", None), "line", None)
    rules = [function, *(each for each in known if "role" in vars(each))]
    return mistake(function, _sentence(re.sub(r"\bnone\b", "None", text), rules), line)


def needs_the_host(symbol: str) -> str:
    """What to say of a line that calls a function of the host's libraries."""
    problem = f"this needs {symbol} from the host, which a GPU lacks"
    if "random" in symbol or "rnd" in symbol:
        return f"{problem}; draw with below(state.chance, count)"
    if "pow" in symbol:
        return f"{problem}; write x * x in place of x ** 2, and 1 << n in place of 2 ** n"
    return f"{problem}; use + - * / // %, math.sqrt, or a table()"


def _sentence(text: str, rules: list[Function]) -> str:
    no_field = r"Unknown attribute '(\w+)' of type (?!(?:int|float|bool)$)(\w+)$|setattr: \((\w+)\)\.(\w+) ="
    if found := re.search(no_field, text, re.M):
        return _no_field(found[2] or found[3], found[1] or found[4], rules)
    call = re.search(r">>> (\w+)\((.*)\)$", text, re.M)
    for each in rules:
        if call and each.__name__ == call[1]:
            parameters = zip(inspect.signature(each).parameters, slots(each), strict=False)
            wanted = ", ".join(f"{name}: {_shown(slot)}" for name, slot in parameters)
            return f"{call[1]} takes ({wanted}), but is given ({call[2]})"
    for pattern, sentence in _SENTENCES.items():
        if match := re.search(pattern, text, re.M):
            return match.expand(sentence)
    if call:
        operation = f"{call[1]}({call[2]})"
        remedy = next(remedy for pattern, remedy in _REMEDIES.items() if re.search(pattern, operation))
        return f"a rule cannot do {operation}; {remedy}"
    lines = [line.strip() for line in text.splitlines() if line.strip() and not line.startswith("Failed in ")]
    return f"a rule cannot do this ({''.join(lines[:1])[:120] or 'Numba gives no reason'}); {_LAST_RESORT}"


def _no_field(owner: str, field: str, rules: list[Function]) -> str:
    records = {slot.stored for each in rules for slot in slots(each) if slot.kind == "record"}
    records = {record for record in records if record.__name__ == owner}
    if any(callable(getattr(record, field, None)) for record in records):
        return f"a rule cannot call the method {field}; make it a function with @rule above it"
    close = checks.closest(field, [name for record in records for name in fields(record)])
    return f"{owner} has no field {field}" + (f" (did you mean {close}?)" if close else "; declare it in that class")


def _shown(slot: Slot) -> str:
    if slot.kind == "array":
        return f"Array[{name_of(slot.stored)}]"
    return name_of(slot.stored) if slot.kind == "record" else slot.kind
