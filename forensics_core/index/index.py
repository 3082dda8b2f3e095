"""The stored index, as Python callers and the command line use it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from forensics_core.corpus import Source, read_file
from forensics_core.documents import Document, Notice
from forensics_core.errors import InputError
from forensics_core.index import folder, intake
from forensics_core.index.keying import KeyExtractor, MethodOrRecipe, recipe_of
from forensics_core.index.manifest import Manifest, Recipe
from forensics_core.index.revising import revise
from forensics_core.index.snapshot import Snapshot
from forensics_core.names import FileIndex, fold, listing
from forensics_core.registry.registry import Registry
from forensics_core.settings import language_code

DEFAULT_METHOD = "fcd"


@dataclass(frozen=True)
class Match:
    document: str
    distance: float
    author: str | None


@dataclass(frozen=True)
class Change:
    """The numbers of texts that `add` or `remove` dealt with, and that the index then held."""

    texts: int
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    warnings: tuple[Notice, ...] = ()


class Index:
    """A folder of stored dictionaries and texts. Tasks take one wherever they take a folder.

    `method` (a name or a recipe) and `language` set the recipe of a new index, which the first
    `add` makes. Given for an existing one, they must be what it was made with.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        method: MethodOrRecipe | None = None,
        language: str | None = None,
        registry: Registry | None = None,
    ) -> None:
        self.path = Path(path).expanduser()
        self._method, self._registry = method, registry or Registry()
        self._language = language and _code(language)
        self._last: Snapshot | None = None
        self._recipe(folder.read(self.path))

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    def __len__(self) -> int:
        return len(self._now()) if folder.read(self.path) else 0

    def add(
        self, *sources: Source, replace: bool = False, **options: Unpack[intake.Options]
    ) -> Change:
        """Add folders, files, tables, strings or other indexes: all of their texts, or none.

        A text that is there already is passed over. Another text of the same name is refused,
        unless `replace` is set.
        """
        authors = self._now().authors if len(self) else []
        corpus = intake.read(sources, self.path, authors, self._registry, **options)
        with folder.writing(self.path):
            if (manifest := folder.read(self.path)) is None:
                folder.commit(self.path, Manifest(recipe=self._recipe(manifest)))
            now = self._now()
            new, changed = intake.compared(corpus.documents, now)
            if changed and not replace:
                raise InputError(
                    f"The index '{self.path}' holds other texts or labels under the names "
                    f"{listing([d.name for d in changed])}. Add --replace to replace them, or "
                    "--prefix to name the new ones apart."
                )
            if new or changed:
                revise(now, new + changed, (now.numbers[d.name] for d in changed))
        same = len(corpus.documents) - len(new) - len(changed)
        return Change(len(now) + len(new), len(new), len(changed), same, 0, corpus.warnings)

    def remove(self, *names: str, author: str | None = None) -> Change:
        """Delete the named texts, and all those of `author`."""
        if not names and author is None:
            raise InputError("Name the documents to remove, or give --author.")
        self._now()  # Makes no folder where there is no index.
        with folder.writing(self.path):
            now = self._now()
            numbers = {*self._numbers(now, names), *self._written_by(now, author)}
            revise(now, [], numbers)
        return Change(len(now) - len(numbers), removed=len(numbers))

    def search(
        self,
        file: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        top: int = 10,
        encoding: str | None = None,
        keep_gutenberg: bool = False,
    ) -> list[Match]:
        """The stored texts that are nearest to a file, or to `text`, nearest first."""
        if (file is None) == (text is None):
            raise InputError("Search for one thing: a file, or text=...")
        if top < 1:
            raise InputError(f"top = {top} is not a number of matches. Give 1 or more.")
        now, query = self._now(), Document("text", text or "")
        if file is not None:
            if os.path.isdir(path := os.path.expanduser(file)):
                raise InputError(
                    f"'{path}' is a folder, and a search takes one file. Name a file, or give the "
                    "index and the folder to `forensics attribute` or `forensics reuse`."
                )
            query = read_file(
                path, self._registry, encoding=encoding, keep_gutenberg=keep_gutenberg
            )
        (keys,) = now.key_extractor.keys([query])
        if not len(keys):
            raise InputError(f"'{query.name}' holds no word to search for. Check it.")
        distances = now.distances(keys)
        nearest = now.nearest(distances, top)
        return [Match(now.names[n], float(distances[n]), now.authors[n]) for n in nearest]

    def labels(self) -> dict[str, str | None]:
        """Each text's name, in order, with its author."""
        now = self._now()
        return dict(sorted(zip(now.names, now.authors, strict=True), key=lambda pair: pair[0]))

    def documents(self, names: Iterable[str] | None = None) -> list[Document]:
        """The named texts, or all, as they were read."""
        now = self._now()
        return now.documents(None if names is None else self._numbers(now, list(names)))

    def check(self) -> dict[str, Any]:
        """Read every byte, and say what the index holds. Damage is an error."""
        self._last = None
        now = self._now()
        for segment in now.segments:
            for name in segment.pages.arrays:
                segment.pages.read(name)
        return {
            "format_version": now.manifest.format_version,
            "recipe": now.key_extractor.recipe.model_dump(),
            "texts": len(now),
            "authors": len({fold(author) for author in set(now.authors) if author}),
            "bytes": sum(segment.pages.path.stat().st_size for segment in now.segments),
        }

    def _now(self) -> Snapshot:
        now = Snapshot.take(self.path, self._registry, self._last)
        if now is not self._last:
            self._recipe(now.manifest)
            self._last = now
        return now

    def _recipe(self, manifest: Manifest | None) -> Recipe:
        """The stored recipe if it is the one asked for; for a new index, the one asked for."""
        if manifest is None:
            recipe = recipe_of(self._method or DEFAULT_METHOD, self._language, self._registry)
            _ = KeyExtractor(recipe, self._registry).view
            return recipe
        stored = manifest.recipe
        language = self._language or stored.language
        asked = {"language": language}
        if self._method:
            asked |= recipe_of(self._method, language, self._registry).model_dump()
        for key, value in asked.items():
            if (own := getattr(stored, key)) != value:
                raise InputError(
                    f"The index '{self.path}' was made with {key} = {own!r}, not {value!r}. Leave "
                    "out --method and --language to use its own recipe, or make another index: "
                    f"forensics index add NEW '{self.path}'"
                )
        return stored

    def _numbers(self, now: Snapshot, names: Sequence[str]) -> list[int]:
        if missing := [name for name in names if name not in now.numbers]:
            meant = FileIndex(now.names).find(missing[0])
            raise InputError(
                f"The index '{self.path}' holds no {listing(missing)}. "
                + (f"Did you mean '{meant}'?" if meant else "See `forensics index list`.")
            )
        return [now.numbers[name] for name in names]

    def _written_by(self, now: Snapshot, author: str | None) -> list[int]:
        if author is None:
            return []
        spellings = {own for own in set(now.authors) if own and fold(own) == fold(author)}
        if not spellings:
            raise InputError(
                f"The index '{self.path}' holds no text by '{author}'. See `forensics index list`."
            )
        return [number for number, own in enumerate(now.authors) if own in spellings]


def _code(language: str) -> str | None:
    try:
        return language_code(language)
    except ValueError as error:
        raise InputError(f"The language {language!r} is not valid. {error}.") from None
