"""Python's sitecustomize where the system cannot confine a mutant.

It refuses writes outside the given folders, and connections to other machines. It stops accidents, not attacks.
"""

import errno
import json
import os
import re
import sys

WRITABLE = tuple(f"{folder}/" for folder in json.loads(os.environ.get("PROOFMARK_WRITABLE", "[]")))
LOOPBACK = re.compile(r"localhost|(::ffff:)?127\.[\d.]+|::1?|0\.0\.0\.0|")
#: For each audit event, the arguments that name what it changes.
CHANGES = {
    **dict.fromkeys(("open", "os.chmod", "os.chown", "os.truncate", "os.utime", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.link", "os.rename"), (0, 1)),
    "os.symlink": (1,),
}
#: These change a link itself, where the others change what it leads to.
KEEPS_TO_LINK = {"os.remove", "os.rename", "os.symlink"}


def check_write(event, name):
    path = os.path.abspath(os.fsdecode(name))
    if path.startswith("/dev/") or (event == "os.mkdir" and os.path.exists(path)):
        return
    folder, entry = os.path.split(path)
    real = os.path.join(os.path.realpath(folder), entry) if event in KEEPS_TO_LINK else os.path.realpath(path)
    if not f"{real}/".startswith(WRITABLE):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), path)


def audit(event, args):
    if event in ("socket.connect", "socket.sendto"):
        if isinstance(args[1], tuple) and not LOOPBACK.fullmatch(str(args[1][0])):
            raise OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))
    elif event in CHANGES and (event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)):
        for at in CHANGES[event]:
            if isinstance(args[at], (str, bytes, os.PathLike)):
                check_write(event, args[at])


sys.addaudithook(audit)

# Python loads only the first sitecustomize on its path, so this one hands over to the one that it hides.
sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
ours = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules["sitecustomize"] = ours
