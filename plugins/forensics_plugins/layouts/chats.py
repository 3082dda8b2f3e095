"""The folders and zips that chat programs export, in which the chat has other files around it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from forensics_core import File, InputError, Listing
from forensics_plugins.layouts.folders import folder_of
from forensics_plugins.readers import openings

_SLACK_DAY = re.compile(r"(?s)(.*/|)[^/]+/\d{4}-\d\d-\d\d\.json")
_SLACK_LISTS = re.compile(
    r"(?:users|org_users|channels|groups|dms|mpims|integration_logs|canvases|lists|content_flags"
    r"|file_conversations|huddle_transcripts|[^/]+/canvas_in_the_conversation)\.json"
)
_WHATSAPP_NAME = re.compile(r"(?i).*(?:_chat|whatsapp)[^/]*\.txt|.*whatsapp.*/[^/]*\.txt")
_WHATSAPP_MEDIA = re.compile(r"(?:[A-Z]{3}-\d{8}-WA\d+|\d{8}-[A-Z]+-\d{4}-).*")
_ATTACHED = re.compile(r": ?\u200e?([^:\n<>]{1,200}\.\w{0,5})(?:>| \()")
_TELEGRAM_PAGE = re.compile(r"(?s)(?:.*/)?messages\d*\.html")
_TELEGRAM_MEDIA = re.compile(
    "(?:photos|files|stickers|contacts|chats|profile_pictures|stories|video_files"
    "|voice_messages|round_video_messages)/"
)


def arrange(corpus: Listing) -> None:
    """Reads Slack's days with its list of members, and passes over what was sent in a chat."""
    _slack(corpus)
    folders: dict[str, list[File]] = defaultdict(list)
    for file in corpus.files:
        if _TELEGRAM_PAGE.fullmatch(file.name) and _holds(file, _is_telegram_page):
            corpus.refuse(file, "It is a Telegram chat as a web page. Export it again, as JSON.")
        folders[posixpath.dirname(file.name)].append(file)
    attached = [file for files in folders.values() for file in _sent_by_whatsapp(files)]
    corpus.pass_over(
        {*attached, *_sent_by_telegram(corpus.files)},
        "such a file was sent in a chat, and may be anyone's. Copy it out if it is a text.",
    )


def _holds(file: File, test: Callable[[bytes], bool]) -> bool:
    with suppress(InputError):  # It is reported when its turn comes to be read.
        return test(file.read())
    return False


def _is_telegram_page(data: bytes) -> bool:
    return b'class="message default clearfix' in data


def _sent_by_whatsapp(folder: list[File]) -> list[File]:
    names = {posixpath.basename(file.name): file for file in folder}
    if len(names) < 2:
        return []
    media = {name for name in names if _WHATSAPP_MEDIA.fullmatch(name)}
    attached: set[str] = set()
    for file in folder:
        likely = file.suffix == ".txt" and (media or _WHATSAPP_NAME.fullmatch(file.name))
        if likely and _holds(file, openings.is_whatsapp):
            attached |= {*media, *_ATTACHED.findall(file.read().decode(errors="replace"))}
    return [names[name] for name in attached & names.keys()]


def _sent_by_telegram(files: list[File]) -> list[File]:
    roots = [
        file.name.removesuffix("result.json")
        for file in files
        if posixpath.basename(file.name) == "result.json" and _holds(file, openings.is_telegram)
    ]
    return [
        file
        for root in roots
        for file in files
        if file.name.startswith(root) and _TELEGRAM_MEDIA.match(file.name, len(root))
    ]


def _slack(corpus: Listing) -> None:
    exports: dict[str, list[File]] = defaultdict(list)
    for file in corpus.files:
        if day := _SLACK_DAY.fullmatch(file.name):
            exports[day[1]].append(file)
    for root, days in exports.items():
        if any(_holds(day, openings.is_slack) for day in days):
            _workspace(corpus, root, days)


def _workspace(corpus: Listing, root: str, days: list[File]) -> None:
    """One name for each account on all days, though it was renamed or some messages lack it."""
    from forensics_plugins.readers.chats import accounts, slack

    lists = [
        file
        for file in corpus.files
        if file.name.startswith(root) and _SLACK_LISTS.fullmatch(file.name, len(root))
    ]
    corpus.drop(lists)
    members = [file for file in lists if file.name.endswith("users.json")]
    names: dict[str, str] = {}
    for file in sorted(days, key=lambda day: posixpath.basename(day.name)):
        with suppress(InputError):
            names |= slack.names_in(file.read())
    for file in members:
        try:
            names |= slack.members(file.read())
        except InputError as error:
            corpus.refuse(file, str(error))
    authors = accounts.authors(names)
    for file in days:
        # With no lists, the folder above the days may be an author's rather than a channel's.
        owner = folder_of(root if lists else file.name)
        try:
            corpus.take_texts(file, slack.day(file.read(), authors), owner, reader="slack")
        except InputError as error:
            corpus.refuse(file, str(error))
