# How programs word what `diagnose` reads in any log, whatever the cause of its failure.

# Lines that say only that something failed. Here and below, a list of patterns means any of them.
no_reason:
  - 'failed:? \((?:Exit|[A-Z][a-z])|failed: (?:error executing|Process [et])'
  - during the fetch|did NOT complete|build aborted\W*(?:Analysis failed)?$
  - Analysis of target '\S+' failed$|Build failed\. Not|not all outputs were created
  - parsing \.d file|ld returned \d|linker command failed|completed with exit code
  - "Job failed: exit code|subprocess-exited-with-error|MSB(?:6006|8066|3073)"
  - 'ProcessError: Command exited|builder for ''\S+'' failed|failed to solve: process'
  - 'error: command ''\S+'' failed with'

# Errors that a healthy build prints too.
ignored:
  - pip's dependency resolver|cannot be preloaded
  - "fatal: (?:not a git|No names found|no tag)"

# The kinds of line have the fields of an entry's `log`. In a pattern, {{no_reason}} stands for the
# list above, and {{has_reason}} for the start of a line that is in neither list.

# Bazel's report of the step that failed. The reason comes after it, from the step's own program.
steps:
  - cues: ["failed: (", failed (]
    pattern: failed:? \((?:Exit -?\d+|[A-Z][a-z]+[\w /]{0,25})\)
  - cues: ["failed: error executing", "failed: Process exited with", "failed: Process terminated"]
  - cues: [error occurred during the fetch, error while parsing .d file]

# Lines that sum up a failure without its reason.
summaries:
  - cues: ["ERROR:", "Error:", "error:", ": error"]
    pattern: "{{no_reason}}"
  - cues: "FAILED:"
    pattern: "^FAILED: "
  - cues: ["ninja: build stopped", failed to build, Build FAILED, "FAILURE: Build failed"]
  - cues: ": ***"
    pattern: 'make(?:\[\d+\])?: \*\*\* (?!.*\(ignored\))'
  - cues: [completed with exit code, failed with exit code, returned a non-zero code]
  - cues: [errors generated, error generated, detected in the compilation of]

# Lines that give a reason: from compilers, Bazel, Python, linkers, shells and programs that die.
errors:
  - cues: ["ERROR:", "FATAL:"]
    pattern: '{{has_reason}}\b(?:ERROR|FATAL):'
  - cues: ["error:", "error :"]
    pattern: '{{has_reason}}(?:^(?:`{1,3}|- )?|[:\]>)]\s|>|fatal |compiler |[Ii]nternal )\s*error ?: '
    unless: [CMakeTmp, cmTC_]
  # A paste has joined the step's report and the compiler's error into one line.
  - cues: ["failed: (", failed (]
    pattern: '\(Exit \d+\).*(?::\d+: (?:fatal )?error:|\): (?:fatal )?error C\d{4})'
  - cues: ["Error:", "Exception:"]
    pattern: '{{has_reason}}(?:^|[:\]>|)]\s|>)\s*(?:[\w -]{0,20}Configuration )?[\w.]{0,80}(?:Error|Exception): '
  - cues: [": error", fatal error]
    pattern: '{{has_reason}}error (?:C|LNK|MSB|D)\d{4}'
  - cues: [Command line error, warnings being treated as errors, could not download Bazel]
  - cues: [error trying to exec, Can't exec, "sorry, unimplemented:"]
  - cues: ["Fehler:", "erreur:", "errore:", 错误：, "エラー:"]
  - cues: [Traceback (most recent call last), Repository command failed]
  - cues: Error in
    pattern: '^Error in \w+:'
  - cues: [CMake Error, nvcc fatal, ptxas fatal, ptxas error, nvlink fatal, nvlink error]
  - cues: [nvcc error, fatbinary fatal]
  - cues: ": Command not found"
    pattern: '^g?make(?:\[\d+\])?: '
  - cues: ": Bad address"
  - cues: [cannot find zipfile directory, End-of-central-directory signature, cannot find or open]
  - cues: ["[bazel FATAL", "[FATAL"]
  - cues: ; fatal
    pattern: "^ptxas "
  - cues: "fatal:"
    pattern: "{{has_reason}}^fatal: "
  - cues: [FAILED in, TIMEOUT in]
    pattern: '^@*\w*//\S+ +[A-Z]+ in '
  - cues: [undefined reference to, Undefined symbols for, multiple definition of]
  - cues: [duplicate symbol, unresolved external symbol, Illegal ambiguous match]
    pattern: ^(?:duplicate symbol|unresolved external|Illegal ambiguous)
  - cues:
      - cannot find
      - not found
      - unknown option
      - unknown options
      - unrecognized option
      - final link failed
    pattern: '(?:^|[/\s-])ld(?:64)?(?:\.\w+)?: '
  - cues: [": command not found", is not recognized as, bad interpreter, Exec format error]
  - cues: [": not found", No such file, Permission denied, cannot execute]
    pattern: '(?:\bsh|bash|zsh|env|\.sh|line \d+|: \d+): '
  - cues: [execvp(, ": cannot stat", ": cannot create", ": illegal option", ": can't open file"]
  - cues: [error while loading shared libraries, "Library not loaded:"]
  - cues: ["symbol lookup error:", "relocation error:"]
  - cues: ": undefined symbol:"
    pattern: '\.so[.\d]*: undefined'
  - cues: not found (required by
  - cues: [Segmentation fault, "Check failed:", (core dumped), terminate called]
    pattern: "{{has_reason}}"
  - cues: [": F ", F0000 00:00]
    pattern: '(?:^|: )F(?:0000 \S+ +\d+)? \S+:\d+\]'
  - cues: [libprotobuf FATAL, "Fatal Python error:", Unhandled exception thrown]
  - cues: [PLEASE submit a bug report, DUE TO TIME LIMIT, OOMKilled]
  - cues: Killed
    pattern: (?:^|\d )Killed\b

# A build has succeeded, so that any failure before it is past. The first is Bazel's.
successes:
  - cues: Build completed successfully
  - cues: ["[100%] Built target", Build succeeded., "succeeded, 0 failed"]

# Bazel starts, so the script that runs it has got past its own errors.
starts:
  - cues: [Starting local Bazel server, Options provided by the client]

# The start of what --announce_rc prints.
announcements:
  - cues: [Options provided by the client, Reading rc options for, Found applicable config]

# In each table below, the first row that matches counts.

# The phase, by Bazel's report of the step.
phase_of_step:
  repository-rule: [during the fetch]
  compile: [\bCompiling |compilation of rule|CppCompile|parsing \.d file]
  link: [\bLinking |CppLink]
  packaging: ['pip_package[:/]wheel|\.whl |build_wheel']

# The phase, by a message outside any step of Bazel's.
phase_of_message:
  download:
    - Error in (?:download|extract)|Error (?:downloading|extracting|cloning)
    - "download is disabled|fatal: unable to access|Could not resolve host"
    - error running 'git fetch|could not download Bazel
    - "fatal: (?:Remote branch|early EOF|repository ')"
  link:
    - 'undefined reference|Undefined symbols|\bLNK\d|\bld(?:64)?(?:\.\w+)?: |lld-link'
    - unresolved external symbol|multiple definition|duplicate symbol|linker command failed|ld returned
  compile:
    - \.(?:c|cc|cpp|cxx|cu|h|hpp|inc|inl|tcc|[sS]|mm?)(?::\d+:|\([\d,]+\))|error C\d{4}
    - '(?::\d+:\d+|\w\(\d+\) ?): +(?:fatal |internal compiler |catastrophic )?error:'
    - 'include/\S+:\d+:|\bC\d{4}\t|^(?:nvcc error|fatbinary fatal)'
    - '^fatal error: \S+ (?:No such file|file not found)'
    - '^\W{0,3}error: .*(?:not declared in this scope|is not a member of|does not name a type|has no member|has not been declared)'
    - '^\W{0,3}error: (?:static.assert|invalid (?:conversion|use of)|c(?:an|ould )not convert|call (?:to|of) |redefinition of)'
    - '\b(?:gcc|[cg]\+\+|cc1\w*|clang[\w+-]*): (?:fatal |internal compiler )?error|nvcc fatal'
    - ^(?:ptxas|nvlink) |output '\S+\.o' was not created|detected in the compilation
    - '^\W{0,3}error: (?:no (?:member|matching|type|template)|use of undeclared|unknown type|expected)'
    - '^\W{0,3}error: (?:use of deleted|no match for|no viable|conflicting (?:decl|types)|#error|identifier ")'
    - '^no (?:member|type|template) named \W|^\W[\w:]+\W (?:is not a member of|was not declared in)'
  configure: [CMake Error|configure\.py|^Could NOT find ]
  start-up:
    - 'Unrecognized option|While parsing option|FATAL[: ]|any \.rc file|\.bazelversion'
    - within a workspace|corrupt installation
  repository-rule:
    - Configuration Error|fetching \w+ rule|Error fetching repository
    - Repository command failed|whl_library|no such package '@
  tool: ['output ''\S+'' was not created|(?:genrule|runfiles tree|Action) \S+ failed']
  analysis:
    - no such (?:target|package)|error loading package|Error in \w+:|\.bzl\b
    - (?:BUILD|WORKSPACE)(?:\.bazel)?:\d+|Analysis of target|While resolving toolchains
    - (?:BUILD|WORKSPACE)\", line|conflicting actions|in \w+ attribute of \w+ rule
    - "main repository mapping|ERROR: Skipping '|symlink expansion"
    - 'ERROR: .*['' ]@*\w*//[\w/]*:'
  install:
    - not a supported wheel|satisfies the requirement|No matching distribution
    - Failed building wheel|Could not (?:install packages|build wheels)|ResolutionImpossible
    - externally.managed|valid wheel filename|[Ii]nvalid (?:wheel|requirement)
    - \.whl is invalid|conflicting dependencies|requires a different Python
    - DO NOT MATCH THE HASHES|metadata-generation-failed|Cannot uninstall
    - Ignored the following
  packaging:
    - bdist_wheel|build_pip_package(?:\.py|\.runfiles)|can(?:'t|not) copy (?:'|tree)
    - auditwheel|build/bdist\.|InvalidVersion
  import:
    - import tensorflow|-packages[/\\]+tensorflow[/\\]+__init__|DLL load failed
    - "ImportError: (?!No module)|from tensorflow|import (?:tf_)?keras"

# The system that the build ran on.
systems:
  windows: ['bazel-out/x64_windows|\.exe failed|\b[A-Za-z]:[\\/]\w|build:windows in']
  macos: [bazel-out/darwin|/private/var/|Xcode\.app|build:macos in|wrapped_clang]
  linux: ['bazel-out/(?:k8|aarch64|ppc|s390x)|linux-gnu|linux_\w+\.whl|build:linux in|/home/\w']

# The compiler, by the name of the program that failed. A wrapper's name says nothing.
compilers:
  clang: ["clang(?!_installation)"]
  gcc: ['^(?:[\w.]+-)*(?:gcc|g\+\+)(?:-[\d.]+)?$']
  msvc: ['^(?:cl|link)\.exe$']

# The release, from a wheel's name, a library's name, or the folder of a release's archive.
release_names:
  - \b(?:tensorflow(?:_[cg]pu|_rocm)?|tf_nightly)-(?P<release>[12]\.\d{1,2})\.\d\S{0,80}\.whl
  - \blibtensorflow(?:_cc|_framework)?\.(?:so\.)?(?P<release>[12]\.\d{1,2})\.\d
  - '[/\\]tensorflow-(?P<release>[12]\.\d{1,2})\.\d[\w.-]{0,12}[/\\]'

# Names that exist in only some releases. Each match narrows the range.
release_ranges:
  - pattern: Hermetic Python configuration|python_version_repo
    first: "2.14"
  - pattern: HERMETIC_CUDA_VERSION=\d
    first: "2.18"
  - pattern: (?:Target|Analyzed target) //tensorflow/tools/pip_package:wheel\b
    first: "2.16"
  - pattern: (?:Target|Analyzed target) //tensorflow/tools/pip_package:build_pip_package\b
    last: "2.16"
  - pattern: (?:C\+\+ compilation|Linking) of rule '
    last: "2.7"
  - pattern: external/rules_ml_toolchain/
    first: "2.20"
  - pattern: external/local_(?:xla|tsl)/
    first: "2.15"
    last: "2.21"
  - pattern: tensorflow/(?:compiler/xla|tsl)/[\w/]*BUILD:\d
    last: "2.14"
  - pattern: tensorflow/stream_executor/[\w/]*BUILD:\d
    last: "2.11"
  - pattern: tensorflow/contrib/[\w/]*BUILD:\d|external/protobuf_archive/
    last: "1.15"

# Versions for a bug report, by their label there.
versions:
  Bazel: (?:You have bazel|Build label:|bazelbuild/bazel-|Bazel version:) ?(\d+\.\d+\.\d+)
  Python: '(?:_PYTHON_VERSION=|Hermetic Python configuration:\s+Version: )\"?(\d\.\d+)'
  CUDA: (?:HERMETIC|TF)_CUDA_VERSION=\"?(\d[\d.]*)
  cuDNN: (?:HERMETIC|TF)_CUDNN_VERSION=\"?(\d[\d.]*)

# Each phase, as it follows "The build failed while".
activities:
  start-up: starting Bazel
  configure: configuring
  download: downloading
  repository-rule: setting up
  analysis: analysing the build rules
  compile: compiling
  link: linking
  tool: running a tool
  packaging: packing the wheel
  install: installing
  import: importing

# The parts of Bazel's report of a failed step.
step_parts:
  - '(?P<rules>/(?:external|tensorflow/(?:c|cc|compiler|contrib|core|lite|python|tools))/[\w/.+~-]*?BUILD)(?:\.bazel)?:\d'
  - (?:\(from target|of rule|genrule) '?(?P<target>[@/][^\s')]+)
  - fetch of repository '@*(?P<repository>[^']+)'
  - \b(?:Compiling|Linking) (?!of rule)(?P<file>\S+)
  - '(?P<program>[\w.+-]{1,80}) failed: error executing'

# Bazel gives the reason itself when it cannot start a step, or refuses its result.
steps_with_reason:
  - '(?:Compiling|Linking|Executing genrule|Action) \S+(?: \[for \w+\])? failed: \w'

# The starts of Bazel's own messages. pip, which Bazel runs, labels its errors in the same way.
bazel_speaks:
  - '(?:ERROR|INFO|FAILED): (?!Could not (?:find a v|install|build w)|No matching dist|Ignored the|Failed (?:building|to build)|THESE PACKAGES|In --require-hashes)'
  - Target \S+ failed to build

# The parts of a traceback. A notebook names its frames in other ways, and numbers their lines.
frames: ['File "']
notebook_frames: ['File \S|Cell In|\S+ in \S+\(|\S+ in <module>|\d+(?: |$)']
exceptions:
  - '[\w.]{0,99}(?:Error|Exception|Exit|Interrupt)(?::|$)|Error in \w+:'
  - '(?:[a-z_]+\.){1,9}[A-Z][a-z]+[A-Z]\w+: '
chained_exceptions: [During handling of the above, The above exception was the direct]

# Words that make a line of a failed step likely to be its reason.
bad_words:
  - '(?i:(?<![\w/=.-])(?:error|fail\w*|cannot|can''t|could not|unable|invalid|unknown|illegal|unsupported|not found|no such|denied|missing|undefined|unrecognized)(?![\w/=-]|\.\w))'
  - '(?i:\bld: |\b(?:C|LNK)\d{4}:)'

# Lines that report a failure without a label, if they end a log.
complaints:
  - '(?i:(?:^|: )(?:could not|couldn''t|cannot|can''t|unable to|failed to) \w|^(?:fatal|panic|error)[: ](?! *0))'
  - '^[\w.]{0,80}(?:Error|Exception)$| ERROR \w'
  - '^(?:[a-z_]+\.){1,9}[A-Z][a-z]+[A-Z]\w+: '

# An entry's pattern is written for a line that reports a failure, and may match others too. So it is
# tried on a line without a label only if that line has one of these.
doubtful_words:
  - '(?i:(?<![/_-])\b(?:\w*error|\w*exception|fail\w*|fatal|not|no|cannot|\w+n''t|unable|denied|un(?:known|supported|defined|bound|reachable)|invalid|bad|too (?:long|many)|out of memory|killed|fault|abort\w*|\w*interrupt\w*|canceled|exceeded|timed out|signal|already)\b(?![/_-]|\.\w))'
  - '^F\d{4} '

source_code: ['[;{},]$', '^(?://|#|\*) ']

# Messages that only introduce the real one.
introductions:
  - ':$'
  - Repository command failed|Failed to (?:run|execute)|whl_library \S+ failed
  - Error applying patch command|Problem getting|Undefined symbols for|Ignored the following

# The starts of the lines that surround a program's messages.
not_messages:
  # Echoed commands
  - '\(?cd |exec env|SET |\w+=|\++ |\$ |echo |\S*bash(?:\.exe)? -c |.*\\$|-\w|-- '
  - '\S+ (?:[-/@'']\S+ ?){3}|\S+ @\S+\)?$|(?:(?:[^\s-]\S* )*-\S* ){6}'
  # Bazel's hints and progress
  - '# (?:Configuration|Execution)|Execution platform|Use --|\[[\d,]+ / |(?:INFO|WARNING|DEBUG):'
  - (?:stdout|stderr):?$|HEAD is now at
  # Quoted source, and a compiler's way to it
  - 'In file included|from \S+:\d|[\d ]*\||[~^ ]+$|\.\.\.'
  - '.*: (?:In |At |in function| +required )|\d+ warnings? generated'

# The starts of lines that cannot be the rest of one that a terminal's edge broke.
new_messages:
  - '\s\s|\t|\s*$|(?:ERROR|INFO|WARNING|DEBUG|FAILED):|Target //|Traceback |Use --|In file incl'
  - '\w*(?:Error|Exception)\b|\S+ (?:fatal )?(?:error|warning|note):'

# These end a smaller job, so they vouch for a log only as its last line.
finished:
  - Successfully (?:installed|built) |Configuration finished|Output wheel file

# The starts of lines which show that the work went on.
progress:
  - '\[[\d,]+ ?/ ?[\d,]+\] |\[ *\d+%\]|Analyz|Loading:|Starting local|INFO: Opt'

# The labels of lines that report no failure, whatever they go on to say.
harmless_labels:
  - '(?:[Ww]arning|WARNING|Warnung|avertissement|警告|\bnote)(?: [A-Z]+\d+)?\s?[:\uff1a]'
  - 'DEBUG: \S+:\d+:'
  # TensorFlow logs its own E lines and carries on.
  - (?:^|\s)[IWE](?:\d{4} \d| \S+:\d+\])
  - 'caused by: \['
  # Quoted source
  - (?:^|\s\s)\d+ \| |^\s*#\s*error "|^(?:auto_configure_)?fail\("

# What CI systems, containers and package builders put before each line. There may be several.
prefixes:
  # A time, and GitLab's stream
  - '[\[(]?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?[\])]?(?: \d\d[OE]\+?|(?=\s))'
  - '(?<=\d )- (?:INFO|ERROR) -'          # Python's logging, after its time
  - '(?:#\d+ )?\d+\.\d+(?=\s)'            # Docker
  - '\d+>'                                # MSBuild
  - '##\[(?:error|warning|debug)\]'       # GitHub and Azure
  - '::error(?: [^:]{1,99})?::'           # A command to GitHub's runner
  - '[|\u2502](?=\s)'                     # BitBake, rattler-build and pip
  - 'E(?= {3})'                           # pytest
  - 'Step #\d+(?: - "[^"]{1,99}")?:'      # Cloud Build
  - '\[ *\d+s\]'                          # The Open Build Service
  - ':(?:info|debug):\w+'                 # MacPorts
  - '[\w.+-]{0,60}>(?=\s)'                # Nix, and a quotation in Markdown
  - '(?:>> )?\d+ {4}(?! *\|)'             # Spack
  - '\d{1,5}:(?=\s)'                      # srun -l
  - '[a-z][\w.-]{0,60}[-_]\d+ +\|'        # Docker Compose
