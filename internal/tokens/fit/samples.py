"""Gathers the texts that the estimate is fitted to, as JSON lines on standard output.

usage: samples.py GEMMA_TOKENIZER_JSON RECORDED_JSONL KIND=FOLDER...

KIND is docs (a markdown tree), code (source files) or messages (gettext catalogues).
Each text is cut into chunks, and each chunk gets its Gemma 3 count here, because
only Python has the tokenizer (the `tokenizers` package). The fit counts Claude itself.
"""

import base64
import gettext
import json
import random
import re
import sys
import uuid
from pathlib import Path

from tokenizers import Tokenizer

LANGUAGES = {"bn", "de", "es", "fr", "ja", "ko", "pl", "pt", "pt-br", "ro", "ru", "uk", "zh"}
CODE = {".c", ".css", ".go", ".h", ".html", ".js", ".json", ".py", ".rs", ".sh", ".toml", ".ts", ".xml", ".yaml"}
CHUNK_CHARS = 500
rng = random.Random(1)


def read(path):
    return path.read_text("utf-8-sig", "replace")


def docs(root):
    for path in sorted(root.rglob("*.md*")):
        if path.is_file() and path.suffix in (".md", ".mdx"):
            name = path.relative_to(root)
            yield root.name, next((p for p in name.parts if p in LANGUAGES), "en"), name.as_posix(), read(path)


def code(root):
    for suffix in sorted(CODE):
        paths = sorted(p for p in root.rglob("*" + suffix) if p.is_file())
        for path in rng.sample(paths, min(len(paths), 25)):
            yield "code", suffix[1:], path.relative_to(root).as_posix(), read(path)[:10_000]


def messages(root):
    for locale in sorted(p for p in root.iterdir() if p.is_dir()):
        lines = set()
        for path in locale.rglob("*.mo"):
            if not path.name.startswith("iso_"):  # lists of names are not prose
                try:
                    with path.open("rb") as file:
                        lines.update(v for k, v in gettext.GNUTranslations(file)._catalog.items() if k and len(v) > 20)
                except (OSError, ValueError, IndexError):
                    continue
        if len(lines) >= 300:
            yield "messages", locale.name, locale.name, "\n".join(rng.sample(sorted(lines), min(len(lines), 900)))


def recorded(path):
    for record in map(json.loads, path.open(encoding="utf-8")):
        if record["class"] != "probe":
            source, name = record["id"].split("/")
            yield source, name if source == "udhr" else "code", name, record["text"]


def generated():
    """Data that docs embed: blobs, digests, numbers, padded tables and emoji."""
    number = lambda: str(round(rng.lognormvariate(4, 3), rng.choice([None, 1, 2, 4])))
    cell = lambda: rng.choice([number(), "yes", "no", "-", "`null`", "string", "✅", "❌"])
    lines = {
        "base64": lambda: f"![](data:image/png;base64,{base64.b64encode(rng.randbytes(600)).decode()})",
        "hex": lambda: f"- {rng.randbytes(rng.choice([4, 20, 32])).hex()} {uuid.UUID(bytes=rng.randbytes(16))}",
        "ids": lambda: rng.choice(["", "id: ", "#", "t="]) + str(rng.getrandbits(rng.choice([31, 63, 200]))),
        "csv": lambda: rng.choice([",", ", ", "\t", " "]).join(number() for _ in range(8)),
        "table": lambda: "| " + " | ".join(cell().ljust(rng.choice([0, 12, 40, 90])) for _ in range(5)) + " |",
        "emoji": lambda: " ".join(chr(rng.randrange(0x1F300, 0x1F650)) * rng.choice([1, 1, 2]) for _ in range(9)),
    }
    for kind, line in lines.items():
        for i in range(8):
            yield "generated", kind, f"{kind}/{i}", "\n".join(line() for _ in range(16 if kind == "base64" else 100))


def chunks(text):
    """Cuts after an ASCII letter that whitespace follows, or failing that before a line."""
    while text:
        cut = re.compile(r"[a-z](?=[ \n])|\n(?=\w)").search(text, CHUNK_CHARS)
        end = cut.end() if cut and len(text) - cut.end() > CHUNK_CHARS / 4 else len(text)
        yield text[:end]
        text = text[end:]


def main(gemma_path, recorded_path, *folders):
    gemma, seen = Tokenizer.from_file(gemma_path), set()
    readers = {"docs": docs, "code": code, "messages": messages}
    sources = [readers[kind](Path(folder)) for kind, folder in (f.split("=", 1) for f in folders)]
    for source in [*sources, recorded(Path(recorded_path)), generated()]:
        for corpus, language, path, text in source:
            if text and text not in seen:
                seen.add(text)
                parts = [{"text": c, "gemma": len(gemma.encode(c, add_special_tokens=False))} for c in chunks(text)]
                print(json.dumps({"corpus": corpus, "language": language, "path": path, "chunks": parts}))


if __name__ == "__main__":
    main(*sys.argv[1:])
