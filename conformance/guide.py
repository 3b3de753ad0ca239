"""Reads the code out of docs/porting.md."""

import re

from corpus import HERE

PAGE = HERE.parent / "docs" / "porting.md"


def blocks(language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL)


def changes() -> list[tuple[str, str]]:
    """Each paragraph of the page's diff, as the text before and the text after."""

    def side(paragraph: str, sign: str) -> str:
        return "\n".join(line[2:] for line in paragraph.splitlines() if line.startswith(sign))

    return [(side(part, "-"), side(part, "+")) for block in blocks("diff") for part in block.split("\n\n")]
