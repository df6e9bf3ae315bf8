"""Lists the crate's public API from the pages of `cargo doc`, or checks that it still has all that such lists name.

    public_api.py target/doc/tracecheck > tests/compat/api-3.txt
    public_api.py target/doc/tracecheck tests/compat/api-*.txt

cargo-semver-checks knows more, but takes longer to build than CI can spare, and rustdoc's JSON needs a nightly compiler.
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
MEMBER = re.compile(r'<h[34] class="code-header">(.*?)</h[34]>|<span id="structfield\..*?<code>(.*?)</code>', re.DOTALL)
# Rustdoc lists these, though no stable program can depend on them.
UNSTABLE = re.compile(r"\b(Freeze|UnsafeUnpin|StructuralPartialEq) for |^impl !")


def plain(markup: str) -> str:
    """The text of a signature on one line, without the names of its parameters, which no caller depends on."""
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup.replace('<div class="where">', " "))).split())
    text = text.replace("( ", "(").replace(", )", ")").removesuffix(" ⓘ").removesuffix(",")
    return re.sub(r"(?<=[( ])[a-z_]+: ", "", text) if text.startswith("pub fn") else text


def items(page: Path) -> Iterator[str]:
    kind, name = page.stem.split(".")
    text = page.read_text(encoding="utf-8").partition('id="blanket-implementations"')[0]
    for declaration in map(plain, DECLARATION.findall(text)):
        is_open = "non_exhaustive" in declaration or "private fields" in declaration
        # Another field or variant would break a program that lists them all.
        yield f"{name}: {kind}" if is_open else f"{name}: {declaration}"
    for member in (plain(header or field) for header, field in MEMBER.findall(text)):
        is_of_trait = member.startswith(("fn ", "type ", "const "))
        is_block = member.startswith("impl") and " for " not in member
        if not is_of_trait and not is_block and not UNSTABLE.search(member):
            yield f"{name}: {member}"


def main(folder: Path, *lists: Path) -> int:
    found = {item for page in folder.glob("*.*.html") for item in items(page)}
    if not lists:
        print(*sorted(found), sep="\n")
        return 0
    promised = {line for path in lists for line in path.read_text(encoding="utf-8").splitlines()}
    for item in sorted(promised - found):
        print(f"gone or changed: {item}")
    print(f"{len(promised & found)} of {len(promised)} released items are unchanged")
    return 0 if promised <= found else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
