"""How the shipped classifier does on the messages that were set aside, and what other thresholds would do.

python -m scripts.triage.measure
"""

from collections import Counter

from ragcore.safety.triage import triage
from ragcore.safety.triage.advice import OTHER, ROUTINE, dangers
from ragcore.safety.triage.network import read
from ragcore.safety.triage.words import tokens

from .data import Example, written_examples

THRESHOLDS = (0.06, 0.1, 0.13, 0.16, 0.22, 0.3, 0.4, 0.5)


def level(label: str) -> str:
    return dangers()[label].level if label != ROUTINE else ROUTINE


def by_level() -> dict[str, list[Example]]:
    examples = [example for example in written_examples() if example.is_set_aside and not example.written]
    return {
        name: [example for example in examples if set(map(level, example.labels)) == {name}]
        for name in ("emergency", "soon", ROUTINE)
    }


def main() -> None:
    for name, examples in by_level().items():
        verdicts = [(example, triage(example.text)) for example in examples]
        print(f"{name}: {len(examples)} messages")
        print("  taken for", dict(Counter(found.level if found else ROUTINE for _, found in verdicts)))
        kinds = [(found.kind, example.labels) for example, found in verdicts if found and found.level == name]
        judged = ("general" if kind == OTHER else "right" if kind in own else "wrong" for kind, own in kinds)
        print("  kind", dict(Counter(judged)))
        readings = [read(tokens(example.text)).chances for example in examples]
        for title, levels in (("emergency", {"emergency"}), ("any alarm", {"emergency", "soon"})):
            chances = [sum(own for label, own in reading.items() if level(label) in levels) for reading in readings]
            shares = (f"{at}: {sum(chance >= at for chance in chances) / len(chances):.3f}" for at in THRESHOLDS)
            print(f"  {title} from", "  ".join(shares))


if __name__ == "__main__":
    main()
