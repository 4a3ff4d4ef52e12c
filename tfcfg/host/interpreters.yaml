# What tfcfg asks a Python interpreter. Each question runs after the preamble, on Python 2.7 too.

# Answers are written as bytes, since the encoding of stdout may lack a path's letters. The current
# folder leaves the search path, because a file there could take the place of a standard module.
preamble: |
  import os, site, sys
  original_path, sys.path = sys.path, [entry for entry in sys.path if entry]
  def answer(name, text):
      if os.name == "nt":
          text = (text.decode("mbcs") if isinstance(text, bytes) else text).encode("utf-8")
      elif not isinstance(text, bytes):
          text = text.encode(sys.getfilesystemencoding(), "surrogateescape")
      os.write(1, b"\0" + name.encode() + b"=" + text + b"\0")
  answer("version", "%d.%d.%d" % sys.version_info[:3])

# An old virtualenv has `real_prefix`, and no `getsitepackages`.
describe: |
  answer("executable", sys.executable or "")
  answer("bits", "64" if sys.maxsize > 2**32 else "32")
  answer("base", getattr(sys, "real_prefix", getattr(sys, "base_prefix", sys.prefix)))
  on_path = lambda: [entry for entry in sys.path if entry.endswith("site-packages")]
  for folder in getattr(site, "getsitepackages", on_path)():
      answer("site", folder)

find_headers: |
  import sysconfig
  answer("headers", sysconfig.get_paths().get("include", ""))

find_module: |
  if sys.version_info[0] > 2:
      from importlib.util import find_spec as find
      place = lambda spec: list(spec.submodule_search_locations or [spec.origin])[0]
  else:
      from pkgutil import find_loader as find
      place = lambda loader: getattr(loader, "filename", "")
  if {from_current_folder}:
      sys.path = original_path
  found = find({name!r})
  if found and place(found):
      answer("module", os.path.abspath(place(found)))
