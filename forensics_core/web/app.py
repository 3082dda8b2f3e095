"""The page's addresses."""

import shutil
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qs, quote

from filelock import FileLock
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from forensics_core import demo
from forensics_core.corpus import files
from forensics_core.errors import InputError, PluginError
from forensics_core.ledger import inside, ledger
from forensics_core.registry.registry import Registry
from forensics_core.runner import taskfile
from forensics_core.web import edits, pages, runs, uploads
from forensics_core.web.cases import CaseFolder, roles_of
from forensics_core.web.forms import Form
from forensics_core.web.guard import SANDBOX
from forensics_core.web.jobs import Job

LARGEST_FORM = 1 << 20
SHOWN_BYTES = 200_000
"""Of a text that is opened on the page. A link gives the whole."""


class Site:
    def __init__(self, root: Path, token: str, registry: Registry) -> None:
        self.root, self.base, self.registry = root, f"/{token}/", registry
        # Requests take turns, also with those of a second server on the same folder.
        self.lock = FileLock(root / ".lock", mode=0o600)
        self.tasks = {}
        for component in registry.components("task", sort=False):
            with suppress(PluginError):  # `forensics plugins` says what is broken.
                self.tasks[component.name] = registry.task(component.name)
        self.templates = pages.templates(self.tasks)

    def app(self) -> Starlette:
        case, run = "/cases/{case}/", "/cases/{case}/runs/{run}/"
        routes = [
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            Route("/", self.in_turn(self.home)),
            Route("/", self.in_turn(self.create), methods=["POST"]),
            Route(case, self.in_turn(self.show)),
            Route(case, self.in_turn(self.edit), methods=["POST"]),
            Route(case + "uploads", self.upload, methods=["POST"]),
            Route(case + "texts/{text}", self.in_turn(self.text)),
            Route(case + "zip", self.download),
            Route(run, self.in_turn(self.run)),
            Route(run, self.in_turn(self.edit), methods=["POST"]),
            Route(run + "zip", self.download),
            Route(run + "results/{name:path}", self.result),
        ]
        handlers = dict.fromkeys((InputError, OSError, 404, 500), self.failure)
        return Starlette(routes=[Mount(self.base[:-1], routes=routes)], exception_handlers=handlers)

    def in_turn(
        self, view: Callable[[Request, Form], Response]
    ) -> Callable[[Request], Awaitable[Response]]:
        def locked(request: Request, form: Form) -> Response:
            with self.lock:
                return view(request, form)

        async def endpoint(request: Request) -> Response:
            body = b""
            async for chunk in request.stream():
                if len(body := body + chunk) > LARGEST_FORM:
                    raise InputError("The form holds over 1 MB. Shorten what you typed.")
            given = body.decode(errors="replace") if request.method == "POST" else request.url.query
            return await run_in_threadpool(locked, request, parse_qs(given, True))

        return endpoint

    def page(self, name: str, code: int = 200, /, **shown: Any) -> Response:
        page = self.templates.get_template(f"{name}.html.j2").render(base=self.base, **shown)
        return HTMLResponse(page.encode(errors="backslashreplace"), code)

    def failure(self, request: Request, error: Exception) -> Response:
        if isinstance(error, FileNotFoundError | HTTPException):
            return self.page("failure", 404, message="This is not here. It may have been deleted.")
        if isinstance(error, InputError):
            return self.page("failure", 400, message=str(error))
        return self.page("failure", 500, message=f"{type(error).__name__}: {error}")

    def case(self, request: Request) -> CaseFolder:
        if (name := request.path_params["case"]) not in {path.name for path in self.root.iterdir()}:
            raise FileNotFoundError(name)
        return CaseFolder(self.root / name, self.registry, self.tasks)

    def to(self, case: CaseFolder, place: str = "") -> Response:
        return RedirectResponse(f"{self.base}cases/{quote(case.path.name)}/{place}", 303)

    def home(self, request: Request, query: Form) -> Response:
        cases, broken = [], []
        for file in sorted(self.root.glob("*/case.json"), key=lambda f: -f.stat().st_mtime):
            try:
                cases.append(CaseFolder(file.parent, self.registry, self.tasks))
            except InputError as error:
                broken.append(str(error))
        return self.page("home", cases=cases, broken=broken, root=str(self.root))

    def create(self, request: Request, form: Form) -> Response:
        case = CaseFolder(CaseFolder.create(self.root), self.registry, self.tasks)
        if "sample" in form:
            task = taskfile.read(demo.SAMPLE_TASK)
            case.data |= {"name": "Sample case", "note": demo.INTRODUCTION, "task": task["task"]}
            case.data["settings"][task["task"]] = {"key.note": [task["note"]]}
            for role, path in task["corpus"].items():
                uploads.copy(files.in_folder(path), case.path / role)
                case.add("", [case.path / role])
            case.save()
        return self.to(case)

    def show(self, request: Request, query: Form) -> Response:
        return self.page("case", **pages.of_case(self.case(request), query))

    def edit(self, request: Request, form: Form) -> Response:
        case = self.case(request)
        if edits.one(form, "do") == "delete":
            for job in (*case.path.glob("runs/*"), *case.path.glob("cache/*")):
                Job(job).cancel()
            shutil.rmtree(case.path)
            return RedirectResponse(self.base, 303)
        case.data |= {"fault": None, "awaited": ""}
        try:
            place = edits.apply(case, form)
        except InputError as error:
            place, case.data["fault"] = None, {"message": str(error), "key": error.key}
        case.save()
        return self.to(case, place) if place else RedirectResponse(request.url, 303)

    async def upload(self, request: Request) -> Response:
        def settle(found: list[tuple[str, list[Path]]], fault: Any) -> None:
            with self.lock:
                case = self.case(request)
                for name, top in found:
                    case.add(name, top)
                case.data |= {"fault": fault, "awaited": "", "revision": case.data["revision"] + 1}
                case.save()

        (cache := self.case(request).path / "cache").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            found, fault = [], None
            try:
                await uploads.receive(aiter(request.stream()), Path(folder))
                found = await run_in_threadpool(uploads.corpora, Path(folder), roles_of(self.tasks))
            except (InputError, ClientDisconnect, OSError) as error:
                fault = {"message": str(error) or uploads.BROKEN, "key": "@uploads"}
            await run_in_threadpool(settle, found, fault)
        return PlainTextResponse(fault["message"], 400) if fault else Response(status_code=204)

    def text(self, request: Request, query: Form) -> Response:
        case = self.case(request)
        for text in (text for text in case.texts if text.id == request.path_params["text"]):
            if "whole" in query:
                return PlainTextResponse(case.content(text, text.span[1]))
            content, cut = case.content(text, SHOWN_BYTES), text.span[1] > SHOWN_BYTES
            return self.page("text", case=case, text=text, content=content, cut=cut)
        raise FileNotFoundError

    def run(self, request: Request, query: Form) -> Response:
        case, number = self.case(request), request.path_params["run"]
        status = (job := runs.job_of(case, number)).status()
        if status["state"] == "refused" and case.data.get("awaited") == number:
            return self.to(case)
        written = sorted(ledger(job.folder / "results"))
        shown = {"status": status, "busy": status["state"] == "running", "files": written}
        return self.page("run", case=case, number=number, run=case.data["runs"][number], **shown)

    def result(self, request: Request) -> Response:
        job = runs.job_of(self.case(request), request.path_params["run"])
        name = request.path_params["name"]
        if "\0" in name or not (path := inside(job.folder / "results", name)).is_file():
            raise FileNotFoundError(name)
        return FileResponse(path, headers={"content-security-policy": SANDBOX})

    def download(self, request: Request) -> Response:
        def chunks(file: IO[bytes]) -> Iterator[bytes]:
            with file:
                file.seek(0)
                yield from iter(lambda: file.read(1 << 20), b"")

        case, run = self.case(request), request.path_params.get("run")
        if run:
            runs.job_of(case, run)
        runs.pack(case, run, packed := tempfile.TemporaryFile(dir=case.path))  # noqa: SIM115
        name = quote(f"{case.name}{f', run {run}' if run else ''}.zip", safe="")
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
        return StreamingResponse(chunks(packed), headers=headers, media_type="application/zip")
