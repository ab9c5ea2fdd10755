"""Reads settings from the environment and `.env`, and says in one line what is wrong with one."""

import io
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import environ
import idna
import platformdirs
import redis
import webencodings
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream

ROOT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (ROOT / "manage.py").exists()
HOME = ROOT if IN_CHECKOUT else Path.cwd()
"""Where `.env` is, and what relative paths in settings start from."""

SECONDS_IN = {"s": 1, "sec": 1, "second": 1, "min": 60, "minute": 60, "hour": 3600, "day": 86400}
# python-dotenv takes that # for a comment, and so would cut a secret short without a word.
HASH_AFTER_QUOTES = re.compile(r"""[^=]*=\s*('[^']*'|"(\\.|[^"\\])*")#""")


class SettingError(Exception):
    pass


def load_env_file() -> None:
    """Real environment variables win over the file. PARLOUR_ENV_FILE names another, or none."""
    if os.environ.pop("PARLOUR_IN_COMPOSE", ""):
        _unquote_environment()
    named = os.environ.get("PARLOUR_ENV_FILE")
    file = HOME / (named or ".env")
    if named == "" or (named is None and not file.is_file()):
        return
    try:
        lines = webencodings.decode(file.read_bytes(), "utf-8", "strict")[0].splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise SettingError(f"Cannot read {file} as UTF-8 text: {error}") from None
    values = {}
    for number, line in enumerate(map(str.strip, lines), start=1):
        if line and not line.startswith("#"):
            if not (pair := _name_and_value(line)):
                raise SettingError(
                    f"Line {number} of {file} is not NAME=value, or its quotes do not match."
                )
            values[pair[0]] = pair[1]
    try:
        os.environ.update({name: values[name] for name in values.keys() - os.environ.keys()})
    except UnicodeEncodeError:
        raise SettingError(
            f"{file} has letters that this locale lacks. Set PYTHONUTF8=1."
        ) from None


def _unquote_environment() -> None:
    """Reads the lines of `.env` that compose.yaml passes on with their quotes and comments."""
    database_password = os.environ.get("POSTGRES_PASSWORD", "")
    for name, value in list(os.environ.items()):
        if pair := _name_and_value(f"{name}={value}".strip()):
            os.environ[name] = pair[1]
        elif value.lstrip().startswith(("'", '"')) and name != "POSTGRES_PASSWORD":
            raise SettingError(f"The quotes around the value of {name} in .env do not match.")
    os.environ["PGPASSWORD"] = database_password  # As written, since PostgreSQL gets it so.


def _name_and_value(line: str) -> tuple[str, str] | None:
    """Reads one line of `.env`, with no interpolation. None if it is not NAME=value."""
    if "\0" in line or "\n" in line or HASH_AFTER_QUOTES.match(line):
        return None
    found = next(parse_stream(io.StringIO(_with_plain_backslashes(line))))
    if found.key is None or found.value is None or not re.fullmatch(r"\w+", found.key):
        return None
    return found.key, found.value


def _with_plain_backslashes(line: str) -> str:
    """Keeps python-dotenv from making control characters, which would change a quoted secret.

    In single quotes a backslash is itself. In double quotes it escapes all but n, r and t.
    """
    quote = line.partition("=")[2].lstrip()[:1]
    if quote == "'":
        return line.replace("\\", "\\\\")
    if quote == '"':
        escapes = {"n": r"\\n", "r": r"\\r", "t": r"\\t", '"': r"\"", "\\": r"\\"}
        return re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), line)
    return line


def text(name: str, default: str = "") -> str:
    # Not Env.str, which takes a secret that starts with `$` for the name of another variable.
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return [item for item in re.split(r"[,\s]+", text(name)) if item]


def host_names(name: str) -> list[str]:
    for host in items(name):
        if not re.fullmatch(r"\*|[\w.-]+|\[[0-9a-fA-F:]+\]", host):
            raise SettingError(f"{name} takes names with no scheme or port, not {host!r}.")
    return items(name)


def own_host(name: str, host: str) -> str:
    """One of this server's names, in the form that Django compares with a `Host` header."""
    with suppress(ValueError):
        # A leading dot stands for every subdomain.
        spelled = "." * host.startswith(".") + _in_ascii(host.strip(".").lower())
        if re.fullmatch(r"\*|[a-z0-9.-]+|\[[0-9a-f:.]+\]", spelled):
            return spelled
    raise SettingError(f"{name}: a host name has only letters, digits, - and dots, not {host!r}.")


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _in_ascii(host: str) -> str:
    # Python's own codec turns ß into ss, which browsers do not.
    return host if host.isascii() else idna.encode(host, uts46=True).decode()


def number(name: str, default: int, *, low: int, high: int) -> int:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]{1,12}", value) or not low <= int(value) <= high:
        raise SettingError(f"{name} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def switch(name: str, default: bool) -> bool:
    value = text(name, str(default)).lower()
    if value not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise SettingError(f"{name} must be on or off, not {value!r}.")
    return value in ("on", "true", "yes", "1")


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        raise SettingError(f"{name} must be one of: {', '.join([default, *others])}.")
    return value


def rate(name: str, default: str) -> tuple[int, int]:
    """How many requests, in how many seconds."""
    value = text(name, default)
    count, _, unit = (part.strip() for part in value.lower().partition("/"))
    if not re.fullmatch(r"[1-9][0-9]{0,11}", count) or unit not in SECONDS_IN:
        raise SettingError(f"{name} must be like 300/minute (or second, hour, day), not {value!r}.")
    return int(count), SECONDS_IN[unit]


def origin(name: str, value: str) -> str:
    """A scheme and host, as a browser would send them in `Origin`."""
    with suppress(ValueError):
        parts = urlsplit(value.lower())
        bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and bare
            and " " not in parts.netloc
        ):
            usual = parts.port in (None, {"http": 80, "https": 443}[parts.scheme])
            port = "" if usual else f":{parts.port}"
            return f"{parts.scheme}://{bracketed(_in_ascii(parts.hostname))}{port}"
    raise SettingError(f"{name} must be like https://example.org, with no path, not {value!r}.")


def url(name: str, default: str = "") -> str:
    value = text(name, default)
    if value and not re.fullmatch(r"https?://[^\s/]+\S*", value):
        raise SettingError(f"{name} must be a URL that starts with https://, not {value!r}.")
    return value


def with_password_encoded(address: str) -> str:
    """Generated passwords are pasted as they are, and a / ? # ; or , in one would end it early."""
    # Only these options may have an @ of their own. Before them, the last @ ends the password.
    options = r"[?&](?:user|username|password|passfile|host|options|\w+_name|ssl\w+)="
    found = re.match(r"([\w+]+://)([^/:]*:.*)@", re.split(options, address)[0])
    if not found:
        return address
    return found[1] + quote(found[2], safe=":%", errors="surrogateescape") + address[found.end(2) :]


def path(name: str, default: Path) -> Path:
    return HOME / Path(text(name)).expanduser() if text(name) else default


def folder(name: str, place: Path) -> Path:
    try:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(f"{name}: cannot make the folder {place}: {error.strerror}.") from None
    return place


def data_dir() -> Path:
    usual = ROOT / "data" if IN_CHECKOUT else platformdirs.user_data_path("parlour", False)
    return folder("PARLOUR_DATA_DIR", path("PARLOUR_DATA_DIR", usual))


def kept_secret(file: Path) -> str:
    try:
        if not file.exists():
            # Written whole (mode 0600) and then linked, so that racing servers all get one key.
            with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft:
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, file)
        secret = file.read_text(errors="replace").strip()
    except OSError as error:
        raise SettingError(f"Cannot keep the secret key in {file}: {error.strerror}.") from None
    if not secret:
        raise SettingError(f"{file} is empty. Delete it for a new key; that signs everybody out.")
    return secret


def database(data: Path) -> dict[str, Any]:
    address = text("DATABASE_URL")
    if address.startswith("sqlite:///"):
        return _sqlite("DATABASE_URL", HOME / address.removeprefix("sqlite:///"))
    if not address:
        return _sqlite("DB_PATH", path("DB_PATH", data / "parlour.sqlite3"))
    config: dict[str, Any] = {}
    if address.startswith(("postgres://", "postgresql://")):
        with suppress(ValueError):
            config = environ.Env.db_url_config(with_password_encoded(address))
    if not config.get("NAME"):
        # The value stays out of the message: it may hold a password.
        raise SettingError("DATABASE_URL must be like postgres://user:password@host:5432/parlour.")
    # The timeouts turn a database that has vanished into an error, instead of a hang.
    options = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 5}
    prepared = {"server_side_binding": True, "prepare_threshold": 5}
    config["OPTIONS"] = options | prepared | config.get("OPTIONS", {})
    return config | {"ENGINE": "core.db.postgres", "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def caches() -> dict[str, dict[str, Any]]:
    backends = "django.core.cache.backends"
    local = {"BACKEND": f"{backends}.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 50_000}}
    address = text("CACHE_URL")
    if not address:
        return {"default": local, "local": local}
    # Replicas may follow the first server.
    servers = [with_password_encoded(one) for one in re.split(r"[,;](?=rediss?://)", address)]
    try:
        for server in servers:
            redis.ConnectionPool.from_url(server)
    except ValueError:
        raise SettingError("CACHE_URL must be like redis://127.0.0.1:6379/0.") from None
    quick = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}
    shared = {
        "BACKEND": f"{backends}.redis.RedisCache",
        "LOCATION": ",".join(servers),
        "OPTIONS": quick,
    }
    return {"default": shared | {"KEY_PREFIX": "parlour"}, "local": local}


def email() -> dict[str, Any]:
    # Letters hold links that open accounts, so they are printed only if the operator asks.
    address = with_password_encoded(text("EMAIL_URL", "dummymail://"))
    try:
        config: dict[str, Any] = environ.Env.email_url_config(address)
    except (ValueError, ImproperlyConfigured):
        raise SettingError("EMAIL_URL must be like smtp+tls://user:password@host:587.") from None
    if config["EMAIL_PORT"] == 465 and config.get("EMAIL_USE_TLS"):
        # That port speaks TLS from the first byte, and never offers STARTTLS.
        config |= {"EMAIL_USE_TLS": False, "EMAIL_USE_SSL": True}
    if "smtp" in config["EMAIL_BACKEND"]:
        config["EMAIL_BACKEND"] = "core.outbound.smtp.EmailBackend"
    return config | {"EMAIL_TIMEOUT": 10}


def _sqlite(name: str, file: Path) -> dict[str, Any]:
    if file.is_dir() or file.name == ":memory:":
        raise SettingError(f"{name} must name a database file, and {file} is not one.")
    folder(name, file.parent)
    return {"ENGINE": "core.db.sqlite", "NAME": str(file), "CONN_MAX_AGE": None}
