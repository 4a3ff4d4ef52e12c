# The checks of a typed value, in order, by the name that kinds.py and readers.py use for them.
#
# A value is refused if it holds a match of `refuse`, or if `require` does not match all of it. The
# first group of `require`, if it has one, is the value without any prefix or suffix that people type.
# In `problem`, {text} is the value and {found} is what `refuse` matched. Where a value may hold a
# secret, no message repeats it.

any value:
  - refuse: '[\r\n\0]'
    problem: the value holds a line break, which an rc file cannot carry
    fix: Put it on one line. In YAML's double quotes, \n and \r are line breaks too.
  # Python keeps the surrogates in between for the bytes of a name that is not UTF-8.
  - refuse: '[\ud800-\udc7f\udd00-\udfff]'
    problem: the value holds a \u escape that is only half of a character
    fix: Type the character itself. For a backslash, use single quotes.

path:
  - refuse: '^[A-Za-z]:.*[\x00-\x1f\x85]'
    problem: '{text!r} holds a control character'
    fix: In YAML's double quotes a backslash escapes. Use single quotes or forward slashes.

path in a setting:
  # A shell's command, cmd's variable, or the `%workspace%` of an rc file.
  - refuse: '^(?:\$\([a-z][^)]*\)|`[^`]+`|%\w+%)'
    problem: nothing would replace {found} in this path
    fix: For an environment variable, write ${NAME}. A relative path needs no prefix.

rc line:
  - refuse: >-
      ^\s*[^\s"'#][^"'#]*(?<!--config)
      (?:(?:build|common|startup|test)(?::\S+)? +--|(?:try-)?import %workspace%)
    problem: two rc lines have run together, as YAML joins the lines of one value
    fix: Start each line with `- `.

flag:
  # A macro's value may hold anything, so after -D only the commonest flags count.
  - refuse: '^(?:(?![-/]D)[-/]\S+(\s+[-/]\S+)+|[-/]D\S+(\s+-[DOWfm]\S+)+)$'
    problem: '{text!r} would reach the compiler as one flag'
    fix: 'Make each flag an item of its own: [-O3, -mavx].'

flag split from text:
  - refuse: ',$|^[^"]*"(?:[^"]*"[^"]*")*[^"]*$'
    problem: text is split at every space, which leaves the flag {text!r}
    fix: 'Write a list: [-O3, "-DNAME=a b"].'

startup option:
  - refuse: '^(?!--\w+(=|$))|\s--\w'
    problem: '{text!r} is not one option'
    fix: Make each option an item of its own, as in [--host_jvm_args=-Xmx4g, --batch].
  - refuse: '^--(no)?(bazelrc|(home|system|workspace)_rc|ignore_all_rc_files)(?==|$)'
    problem: Bazel does not allow {found} in an rc file
    fix: Pass it on Bazel's command line.

config:
  - require: '(?:--config=)?(\w[\w.+-]*)'
    problem: '{text!r} is not the name of a config'
    fix: List names such as monolithic or nonccl.

wheel name:
  - require: '[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?'
    problem: '{text!r} is not the name of a Python package'
    fix: Use letters and digits, with only `_`, `-` or `.` between them.

wheel version:
  - require: '(?i)release|snapshot|\+[a-z0-9]+(?:[._-][a-z0-9]+)*'
    problem: '{text!r} is not a kind of wheel version'
    fix: Use release, snapshot, or a local suffix such as +noavx. The number is the tree's.

bazel repository:
  - require: '(?a)@?([A-Za-z][\w.-]*)'
    problem: '{text!r} is not the name of a Bazel repository'
    fix: Give a name such as org_tensorflow.

cmake target:
  - require: '(?a)(\w[\w.-]*?)(?:\.vcxproj)?'
    problem: '{text!r} is not the name of a CMake target'
    fix: Give a name such as tensorflow or tf_python_build_pip_package.

cmake option:
  - refuse: '\s(-D)?tensorflow_\w+='
    problem: '{text!r} holds two options'
    fix: Make each an item of its own.
  - require: '(?a)(?:-D)?(\w+=.*)'
    problem: '{text!r} does not set an option'
    fix: Write it as tensorflow_BUILD_ALL_KERNELS=OFF.

cache folder:
  - refuse: '://'
    problem: this is a URL, not a folder
    fix: Use cache.remote for a server.

# With no scheme Bazel takes grpcs. An empty value undoes that of an earlier layer.
cache server:
  - &credentials
    refuse: '[@?]'
    problem: the URL holds credentials or a query
    fix: >-
      Leave them out. Give them to Bazel in ~/.bazelrc, with --credential_helper or --remote_header,
      or in ~/.netrc.
  - require: '|unix:/.+|(?:(?:grpc|http)s?://)?(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?(?:/[\w.~%/+=-]*)?'
    problem: this is not the URL of a server
    fix: Write SCHEME://HOST:PORT, where the scheme is grpc, grpcs, http or https.

executor:
  - *credentials
  - require: '|unix:/.+|(?:grpcs?://)?(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]{1,5})?(?:/[\w.~%/+=-]*)?'
    problem: this is not the URL of a server
    fix: Write SCHEME://HOST:PORT, where the scheme is grpc or grpcs.

git repository:
  # Only SSH takes a user's name without a password. Over HTTP, that name is often a token.
  - refuse: '(?i)^(?:(?!ssh:|file:)\w+://.*[@?#]|(?:\w+://)?[^/@]+:[^/@]*@)'
    problem: the URL holds credentials or a query
    fix: Leave them out. git takes them from its credential helper, ~/.netrc or an SSH key.
  # A URL, SSH's short form, or a folder. No part may start like an option, and `NAME::` would make
  # git run a program. To git, a colon before any slash ends a host's name, unless that is a drive.
  - require: >-
      (?x) (?:https?|git|ssh)://(?:\w[\w.-]*@)?[\w\[][^\s@]* | file://.+
      | (?:\w[\w.-]*@)?\w[\w.-]+:(?![-:]|//)[^@]+
      | (?!-|[^/\\:]{2,}:).*
    problem: this is neither a folder nor the URL of a git repository
    fix: Write https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or ./FOLDER.

git ref:
  # Beside what git refuses in a name, a leading sign would make it an option or a refspec.
  - refuse: '^$|^[-+/.]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|[/.]$'
    problem: this cannot name a tag, branch or commit
    fix: Write one such as v2.21.0.
