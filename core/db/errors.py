import psycopg
from django.db import InterfaceError, InternalError, OperationalError

# PostgreSQL's "internal" errors include a quota that is used up, and a standby that cannot write.
DATABASE_TROUBLE = (OperationalError, InternalError, InterfaceError, psycopg.OperationalError)
