"""Refuses a SQLite file on a disk that its host is known to wipe."""

import os
import re
from pathlib import Path

from bot.cli.errors import CommandError
from bot.storage.backends.backups import litestream_folder
from bot.storage.backends.location import Location

# Each host by the variables that it sets. The last two run under several of the others.
_HOSTS = {
    "Heroku or a host like it": ("DYNO",),
    "Railway": ("RAILWAY_PROJECT_ID", "RAILWAY_ENVIRONMENT", "RAILWAY_ENVIRONMENT_NAME"),
    "Render": ("RENDER_SERVICE_ID", "RENDER"),
    "Fly.io": ("FLY_MACHINE_ID", "FLY_APP_NAME"),
    "Koyeb": ("KOYEB_APP_NAME", "KOYEB_SERVICE_NAME"),
    "Replit": ("REPLIT_DEPLOYMENT",),
    "Hugging Face Spaces": ("SPACE_HOST",),
    "Google Cloud Run": ("K_SERVICE", "CLOUD_RUN_JOB", "CLOUD_RUN_WORKER_POOL"),
    "Google App Engine": ("GAE_INSTANCE",),
    "Azure": ("CONTAINER_APP_NAME", "WEBSITE_INSTANCE_ID"),
    "Cloud Foundry": ("VCAP_APPLICATION",),
    "Amazon ECS": ("ECS_CONTAINER_METADATA_URI_V4",),
    "Kubernetes": ("KUBERNETES_SERVICE_HOST",),
}
HOST_VARIABLES = tuple(name for names in _HOSTS.values() for name in names)
# These start the new bot before they stop the old, and two writers can ruin Litestream's replica.
_OVERLAPPING = ("Heroku", "Railway", "Render", "Koyeb", "Google")

_PROC = Path("/proc")
_BOT_COMMAND = re.compile(r"(?:(?:^|[\s/])bendomino|-m bot)(?: run)?$|-exec bendomino ")
# Hosts mount these for themselves. No volume is put there, as it would hide the program.
_HOSTS_OWN_MOUNTS = ("/", "/app", "/tmp", "/opt/render/project", "/opt/render/project/src")
_PASSING_MOUNT = re.compile(r" - (tmpfs|ramfs|overlay) |kubernetes\.io~empty-dir")


def require_lasting_disk(database: Location) -> None:
    if not isinstance(database, Path) or not (host := _wiping_host()):
        return
    path = database.resolve()
    if _is_on_volume(path.parent):
        return
    is_replicated = (
        litestream_folder(path).is_dir() or _read(f"{os.getppid()}/comm") == "litestream"
    )
    if host.startswith(_OVERLAPPING):
        other_way = ". Litestream is not safe there, as the old and the new bot overlap"
    elif is_replicated:
        return
    else:
        other_way = ", or run the bot under Litestream"
    raise CommandError(
        f"{path} is not on a volume, so {host} would wipe it, with every match and score. "
        "Set BENDOMINO_DB to a postgresql:// URL, or mount a volume at /data and set "
        f"BENDOMINO_DB=/data/bendomino.db{other_way}. See docs/hosting.md."
    )


def _wiping_host() -> str | None:
    for host, names in _HOSTS.items():
        if name := next(filter(os.environ.get, names), None):
            return f"{host} ({name} is set)"
    # A container that exists to run the bot is replaced at each upgrade. One to work in is not.
    is_own_container = _BOT_COMMAND.search(_read("1/cmdline"))
    return "replacing this container" if is_own_container else None


def _is_on_volume(folder: Path) -> bool:
    # Of two mounts at one place, the later hides the earlier.
    mounts = {_mount_point(line): line for line in _read("self/mountinfo").splitlines()}
    for place in map(str, (folder, *folder.parents)):
        if place in mounts:
            is_passing = _PASSING_MOUNT.search(mounts[place])
            # Others do mount a checkout at /app, as `docker run --volume .:/app` does.
            is_hosts_own = place in _HOSTS_OWN_MOUNTS and (place != "/app" or "DYNO" in os.environ)
            return not is_passing and not is_hosts_own
    return False


def _mount_point(line: str) -> str:
    return line.split()[4].replace("\\040", " ")


def _read(name: str) -> str:
    try:
        return (_PROC / name).read_text(errors="replace").replace("\0", " ").strip()
    except OSError:
        return ""
