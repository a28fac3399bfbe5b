"""Write invented news of who works where, on which to try `nutsbolts relations`.

python examples/relations/write_news.py FOLDER
"""

import json
import random
import re
import sys
from pathlib import Path

FIRST = ["Ada", "Bruno", "Chen", "Dara", "Emil", "Farah", "Goran", "Hana", "Ivo", "Jun", "Kofi", "Lena"]
LAST = ["Abara", "Berg", "Costa", "Dietz", "Endo", "Faber", "Gill", "Horvat", "Ito", "Joshi"]
FIRMS = ["Alder", "Brightwell", "Corvid", "Dunmore", "Eastgate", "Fennel", "Garnet", "Halcyon", "Ironwood"]
WORKS = [
    "Person works at Company.",
    "Last spring Company hired Person.",
    "Person now runs sales for Company.",
]
OTHER = ["Person sued Company.", "On Monday Person visited Company.", "Company sent a bill to Person."]
FILLER = ["Prices rose in March.", "The Harbour Road was closed.", "Nobody would comment."]
SENTENCES = 3
SIZES = {"train": 60, "test": 15}


def story(dice: random.Random) -> dict:
    """A row of JSON Lines, with its mentions and relations."""
    text, mentions, relations = "", [], []
    for first, firm in zip(dice.sample(FIRST, SENTENCES), dice.sample(FIRMS, SENTENCES), strict=True):
        names = {"Person": f"{first} {dice.choice(LAST)}", "Company": f"{firm} {dice.choice(['Ltd', 'Inc'])}"}
        template = dice.choice(WORKS + OTHER)
        for part in re.split("(Person|Company)", template):
            if part in names:
                mentions.append({"start": len(text), "end": len(text) + len(names[part]), "type": part})
            text += names.get(part, part)
        text += f" {dice.choice(FILLER)} "
        if template in WORKS:
            relations.append({"subject": names["Person"], "object": names["Company"]})
    return {"text": text.strip(), "mentions": mentions, "relations": relations}


def write_news(folder: Path, sizes: dict[str, int] = SIZES) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for split, size in sizes.items():
        dice = random.Random(split)
        rows = (json.dumps({"id": f"{split}-{number}", **story(dice)}) for number in range(size))
        (folder / f"{split}.jsonl").write_text("\n".join(rows) + "\n", "utf-8")


if __name__ == "__main__":
    write_news(Path(sys.argv[1]))
