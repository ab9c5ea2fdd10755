"""The real settings, kept away from the developer's own data and `.env`.

DATABASE_URL in the environment runs the tests on that PostgreSQL server.
"""

import atexit
import os
import re
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

_example = (Path(__file__).parents[2] / ".env.example").read_text()
for _name in set(re.findall(r"^# ?([A-Z_]+)=", _example, re.MULTILINE)) - {"DATABASE_URL"}:
    os.environ.pop(_name, None)
_data = tempfile.mkdtemp(prefix="parlour-tests-")
atexit.register(shutil.rmtree, _data, ignore_errors=True)
# With no bytecode kept, every server that a test starts would compile all the code again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# numpy's teams of threads make solving a game many times slower beside other tests.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ.update(PARLOUR_DATA_DIR=_data, PARLOUR_ENV_FILE="", PARLOUR_THROTTLE="off")
# The bots' tables take a while to solve, so all of a run's processes share one folder of them.
SHARED_TABLES = Path(os.environ.setdefault("PARLOUR_TEST_TABLES", f"{_data}/shared-tables"))
SHARED_TABLES.mkdir(exist_ok=True)
Path(_data, "tables").symlink_to(SHARED_TABLES)

_real = import_module("config.settings")
globals().update({name: value for name, value in vars(_real).items() if name.isupper()})

_database = _real.DATABASES["default"]
# A file, not memory, so that threads race as they do in a server.
_on_sqlite = _database["ENGINE"] == "core.db.sqlite"
_database["TEST"] = {"NAME": f"{_data}/test.sqlite3" if _on_sqlite else f"test_{os.getpid()}"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *_real.PASSWORD_HASHERS]
