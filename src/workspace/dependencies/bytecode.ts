// Python trusts its own bytecode by a file's size and second, which two versions of a file can share. So copies
// keep theirs apart, and know it by the source's content. Each writes only its own, and reads that of all.

/** Names the folder. Without it, nothing is kept. */
export const BYTECODE_VARIABLE = "PROOFMARK_BYTECODE";

/** Part of the start-up hook. It uses only built-in modules, which cost nothing to load and which tests do not mock. */
export const KEEP_BYTECODE = `
BYTECODE = os.environ.get("${BYTECODE_VARIABLE}")
SLOT = os.path.dirname(HOOKS)
VERSIONS_OF_A_FILE = 8
# pytest leaves these frames out of the report of a file that does not compile.
__tracebackhide__ = True


def bytecode_folders():
    yield BYTECODE
    pool = SLOT.rpartition("/")[0]
    try:
        slots = ["%s/%s" % (pool, name) for name in posix.listdir(pool)]
    except OSError:
        return
    for slot in slots:
        if slot != SLOT:
            yield BYTECODE.replace(SLOT, slot)


def compiled(path, source, manner, compile_now):
    """The code that compile_now gave for this source before, or else gives now."""
    is_lasting = path.startswith(COPY) or "-packages/" in path or "/harness/proofmark_" in path
    if not BYTECODE or not is_lasting:
        return compile_now()
    # Where warnings are errors, the same source may not compile.
    errors = [each for each in getattr(sys.modules.get("warnings"), "filters", ()) if each[0] == "error"]
    place = ascii((path.replace(SLOT, ""), manner, sys.version, sys.flags.optimize, errors)).encode()
    stamp = _imp.source_hash(0, place + source)
    name = "/%s-%d" % (_imp.source_hash(0, place).hex(), stamp[0] % VERSIONS_OF_A_FILE)
    for folder in bytecode_folders():
        try:
            with _io.FileIO(folder + name) as kept:
                if kept.read(len(stamp)) == stamp:
                    code = marshal.loads(kept.readall())
                    _imp._fix_co_filename(code, path)
                    return code
        except (OSError, EOFError, ValueError):
            pass
    code = compile_now()
    file = BYTECODE + name
    try:
        draft = "%s.%d.%d" % (file, posix.getpid(), _thread.get_ident())
        with _io.FileIO(draft, "w") as kept:
            kept.write(stamp + marshal.dumps(code))
        posix.rename(draft, file)
    except (OSError, ValueError):
        pass
    return code


def source_to_code(self, data, path, *args, **named):
    def compile_now():
        return loaders.SourceLoader.source_to_code(self, data, path, *args, **named)

    is_plain = type(data) is bytes and type(path) is str
    return compiled(path, data, (args, named), compile_now) if is_plain else compile_now()


if BYTECODE and sys.version_info >= (3, 7):
    import _frozen_importlib_external as loaders
    import _imp, _io, _thread, marshal, posix

    loaders.SourceFileLoader.source_to_code = source_to_code
`;
