"""Starts the page on this machine's loopback address."""

import os
import secrets
import socket
import threading
import webbrowser
from pathlib import Path

import uvicorn

from forensics_core.errors import InputError
from forensics_core.registry.registry import Registry
from forensics_core.web.app import Site
from forensics_core.web.guard import HOST, guarded


def serve(folder: Path, port: int, *, browser: bool) -> None:
    os.umask(0o077)  # Jobs inherit it, so all that is stored is its owner's alone.
    root, token = folder.expanduser().resolve(), secrets.token_hex(16)
    try:
        root.mkdir(parents=True, exist_ok=True)
        site = Site(root, token, Registry())
        with site.lock:
            pass
    except OSError as error:
        raise InputError(
            f"Cannot keep cases in '{folder}': {error.strerror}. Choose another with --folder."
        ) from None
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise InputError(f"Port {port} is taken. Choose another, or leave --port out.") from None
    port = listener.getsockname()[1]
    print(address := f"http://{HOST}:{port}/{token}/", flush=True)
    if browser:
        # Other users can read a browser's arguments, so it gets a private file and not the token.
        (door := root / "open.html").unlink(missing_ok=True)
        with door.open("x") as file:
            file.write(f'<meta http-equiv="refresh" content="0; url={address}">')
        threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
    config = uvicorn.Config(
        guarded(site.app(), token, port),
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])
