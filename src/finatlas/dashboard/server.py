"""Start and stop the dashboard's web server: on loopback, unless it is shared read-only behind a token."""

import ipaddress
import os
import secrets
import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from finatlas.errors import FinatlasError, WrongCall
from finatlas.workspace.folder import Workspace
from finatlas.workspace.processes import LOOPBACK, Service, end, free_port, is_listening

PREFERRED_PORT = 8501
TOKEN_VARIABLE, WORKSPACE_VARIABLE = "FINATLAS_DASHBOARD_TOKEN", "FINATLAS_DASHBOARD_WORKSPACE"

_SETTINGS = {
    "server.headless": "true",
    "server.fileWatcherType": "none",
    "server.enableAgentApi": "false",
    "browser.gatherUsageStats": "false",
    "logger.hideWelcomeMessage": "true",  # to write it, Streamlit would ask the internet for this machine's address
    "logger.level": "warning",
    "client.toolbarMode": "minimal",
    "client.showErrorLinks": "false",
    "client.disableDataExport": "true",  # its CSV would let a cell run as a formula; the pages have safe exports
    "runner.magicEnabled": "false",
    "runner.postScriptGC": "false",  # a full collection after every click
    "theme.base": "light",
    "theme.primaryColor": "#0072B2",
}


def running_dashboards(workspace: Workspace) -> list[Service]:
    notes = sorted(workspace.run.glob("dashboard-*.json"))
    return [service for note in notes if (service := Service.find(note, workspace.folder))]


def stop_dashboards(workspace: Workspace) -> bool:
    services = running_dashboards(workspace)
    for service in services:
        end(psutil.Process(service.pid), patience=5)
    for note in workspace.run.glob("dashboard-*.json"):
        note.unlink(missing_ok=True)
    return bool(services)


def choose_port(host: str, port: int | None) -> int:
    try:
        chosen = free_port(port or PREFERRED_PORT, host)
    except OSError as error:
        raise WrongCall(f"Cannot listen on {host} ({error.strerror}). Give an address of this machine.") from error
    if port and chosen != port:
        raise FinatlasError(f"Port {port} is taken. Choose another with --port, or leave it out to get a free one.")
    return chosen


def serve(workspace: Workspace, host: str, port: int, ready: Callable[[str, bool], None]) -> None:
    """Run until stopped. `ready` gets the URL, and whether it is shared, once the page answers."""
    from streamlit import net_util
    from streamlit.web.cli import main as streamlit

    # Streamlit would also look the address up whenever a page of another origin tries to connect.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    token = "" if _is_loopback(host) else secrets.token_urlsafe(24)
    is_everywhere = host in ("0.0.0.0", "::")
    name = socket.gethostname() if is_everywhere else f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}/" + f"?token={token}" * bool(token)
    os.environ.update({WORKSPACE_VARIABLE: str(workspace.folder), TOKEN_VARIABLE: token})
    settings = {**_SETTINGS, "server.address": host, "server.port": port, "server.maxUploadSize": 1 if token else 500}
    arguments = [f"--{option}={value}" for option, value in settings.items()]
    if not token:  # or a web page could reach it through a name of its own that points here
        arguments += [f"--server.allowedHosts={allowed}" for allowed in ("localhost", LOOPBACK, name)]
    workspace.create()
    note = workspace.run / f"dashboard-{port}.json"

    def announce() -> None:
        while not is_listening(port, "localhost" if is_everywhere else host):
            time.sleep(0.05)
        Service.note(note, os.getpid(), workspace.folder, url)
        ready(url, bool(token))

    threading.Thread(target=announce, daemon=True).start()
    try:
        streamlit(["run", str(Path(__file__).with_name("entry") / "app.py"), *arguments], standalone_mode=False)
    finally:
        note.unlink(missing_ok=True)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
