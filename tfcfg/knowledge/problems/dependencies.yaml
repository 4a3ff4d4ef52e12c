# Dependencies and downloads

- code: system-library-mismatch
  summary: A dependency lacks a target or file that the build names.
  headline: the {library} that Bazel uses lacks a target or file that the build names
  explanation: Either it is taken from the system, with a short stand-in BUILD file that has fallen
    behind, or it is another version than the rules were written for.
  source: [tensorflow/tensorflow#60667, tensorflow/tensorflow#50147, tensorflow/tensorflow#42591, tensorflow/serving#1412, tensorflow/minigo#534]
  check: doctor.system_libs
  cure:
    advice:
      - Take {library} out of `system_libs` (TF_SYSTEM_LIBS), or add the missing target to its
        stand-in file.
      - text: If `system_libs` does not list it, two workspaces pin different versions of it, and the
          first definition wins. Define one that has the target before TensorFlow's, or drop your own.
        unless: system_libs
  log:
    - pattern: no such target '@+(?P<library>com_google_protobuf|com_github_grpc_grpc|com_google_absl|boringssl)//
      example:
        log: "ERROR: BUILD:1:1: no such target '@com_google_protobuf//:any_proto'"
        says: com_google_protobuf out
    - pattern: 'no such package ''@+(?P<library>com_google_protobuf|com_github_grpc_grpc|com_google_absl|boringssl)//\w[^'']*'': BUILD file not found'
      example:
        log: "ERROR: no such package '@com_github_grpc_grpc//src/compiler': BUILD file not found"
        says: system_libs
    - pattern: "cannot load '@+(?P<library>com_google_protobuf|com_github_grpc_grpc|com_google_absl|boringssl)//[^']*': no such file"
      example:
        log: "ERROR: cannot load '@com_google_protobuf//bazel:a.bzl': no such file"
        says: system_libs
    - pattern: _tf_http_archive rule //external:(?P<library>\w+) must create a directory
      example:
        log: "ERROR: /src/WORKSPACE:65:18: fetching _tf_http_archive rule //external:com_google_absl: java.io.IOException: _tf_http_archive rule //external:com_google_absl must create a directory"
        says: Take com_google_absl out of `system_libs`

- code: download-checksum-mismatch
  formerly: archive-repacked
  severity: warning
  summary: A download is reported to differ from the checksum that the tree pins.
  headline: the download for @{repository} differs from its pinned checksum
  source:
    - tensorflow/addons#2802
    - Yocto's meta-tensorflow, a patch of 2026 for the LLVM of 2.21.0
    - Spack's llvm-mirror.patch
    - EasyBuild's patch for the ICU of 1.13.1
  replaces: [download-failed]
  when:
    any:
      - tensorflow: "2.21.0"
        any:  # Snapshots have this version too, so a tree that is at hand must pin that archive.
          - file:
              path: third_party/xla/third_party/llvm/workspace.bzl
              has: 3f986184ee126677dbd77edb16d6b82c057ec869fefd7a9871979941e52e837a
              lacks: mirror\.bazel\.build
          - unless: {file: {path: .bazelrc}}
      - tensorflow: ">=1.12,<=1.13"
        file: {path: third_party/icu/workspace.bzl, has: e15ffd846063, lacks: mirror\.tensorflow\.org}
        unless: {system_lib: icu}
    unless: {option: "^--(distdir|repository_cache|override_repository)="}
  cure:
    advice:
      - text: That is the checksum of an empty file, so nothing arrived. Check the proxy and the
          free space.
        around: 'Checksum was e3b0c44298fc'
      - text: GitHub is reported to have packed the LLVM of 2.21.0 anew. In
          third_party/xla/third_party/llvm/workspace.bzl, add the same URL under https://mirror.bazel.build/
          to `urls`, which keeps the checksum. Or set LLVM_SHA256 to that of the new archive,
          00b1077e029fa57e6f2d9ac24936a49acf23ebc051b04f487131116258be6248.
        when: {tensorflow: "2.21"}
        matching: 3f986184ee126677|\A\Z
      - text: GitHub has packed the ICU of 1.12 and 1.13 anew. In third_party/icu/workspace.bzl, replace
          its URL by the same one under http://mirror.tensorflow.org/.
        when: {tensorflow: "<=1.13"}
        matching: e15ffd846063|\A\Z
      - text: Try again, since the transfer may have gone wrong. If every try gives the same checksum, the
          server has packed the archive anew. Compare its files with the pinned commit, and then correct
          the checksum in the tree's workspace.bzl. It guards against tampering, so do not skip that
          comparison.
        matching: \S
      - Or find a copy whose SHA-256 is {wanted}.
      - Bazel takes a copy that has the pinned checksum from a folder of `cache.distdir`.
  details:
    - but wanted (?P<wanted>[0-9a-f]{64})
    - fetch of repository '@*(?P<repository>[\w.~+-]+)'
  log:
    - cues: [Checksum was, does not match expected SHA-256, does not match expected value]
      example:
        log: "Error downloading [https://example.org/a.zip]: Checksum was 0000000000000000000000000000000000000000000000000000000000000000 but wanted ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff"
        says: ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff
    - step: during the fetch
      near: Checksum was
      example:
        log: |-
          WARNING: Download failed: Checksum was 00 but wanted ff
          ERROR: An error occurred during the fetch of repository 'icu':
        says: "@icu"

- code: download-failed
  summary: Bazel cannot download one of the tree's dependencies.
  headline: Bazel cannot download {url}
  explanation: >-
    Every mirror failed: there is no network, a proxy or certificate is in the way, or the archive
    is gone.
  source: reproduced with Bazel 6.5
  cure:
    advice:
      - text: The server's name cannot be looked up, so check DNS. Behind a proxy, export
          HTTPS_PROXY and run `bazel shutdown`.
        matching: 'Unknown ?[Hh]ost'
      - text: The server or a proxy refuses the request. Check the proxy's credentials, or wait if
          the server limits its rate.
        matching: 'returned 4(?:0[137]|29)|Unable to tunnel'
      - text: The transfer is slow or breaks off. Add {line} to `extra_lines`, and try again.
        line: 'build --http_timeout_scaling=5'
        matching: 'timed out|Premature EOF|Connection reset'
      - text: The server no longer has that file. Change its address in the tree's workspace file to a
          copy with the same checksum, or build a later release.
        matching: GET returned 4(?:04|10)
      - Check HTTPS_PROXY and try again, or fetch the archive by other means and put it in a folder of
        `cache.distdir`.
  log:
    - cues: Error downloading [
      pattern: downloading \[(?P<url>[\w:/.%+~@-]+)(?!.*Permission denied)
      example:
        log: "java.io.IOException: Error downloading [https://example.org/a.zip] to /a: Unknown host"
        says: https://example.org/a.zip

- code: downloads-disabled
  summary: An offline build lacks one of its archives.
  headline: this offline build lacks the archive of {repository}
  explanation: Downloads are turned off, and the archive is in neither the repository cache nor a
    distdir. Which archives are needed depends on the options and the target.
  source: the messages of DownloadManager in Bazel 6.5
  cure:
    advice:
      - On a machine with a network, run `tfcfg build --fetch` with the same settings, or Bazel with
        --nobuild. Then copy the folder of `cache.repository` here.
      - Or put the archive in a folder of `cache.distdir`, or turn `cache.offline` off.
  details:
    - (?:download|fetch of|External) repository '?@*(?P<repository>[\w.~+-]*\w)
  log:
    - cues: [download is disabled, fetching repositories is disabled]
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'zlib':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in download: Failed to download repository @zlib: download is disabled.
        says: archive of zlib

- code: download-not-trusted
  summary: A download fails because its certificate is not trusted.
  explanation: A proxy that inspects HTTPS signs with a certificate of its own. Bazel's Java has its
    own list of trusted certificates, and so has pip.
  source: [tensorflow/tensorflow#54899, bazelbuild/bazel#922]
  replaces: [download-failed]
  cure:
    advice:
      - Add the certificate to a Java trust store, and name that store in `bazel.startup` with
        --host_jvm_args=-Djavax.net.ssl.trustStore=FILE.
      - For pip, name the certificate's file in PIP_CERT.
  log:
    - pattern: PKIX path|SSLHandshakeException|ValidatorException|trustAnchors|CERTIFICATE_VERIFY_FAILED|SSL certificate problem
      example:
        log: |-
          ERROR: An error occurred during the fetch of repository 'a':
             Traceback (most recent call last):
          	File "/src/rule.bzl", line 9, column 13, in _impl
          		fail(problem)
          Error in download: Error downloading [https://example.org/a] to /a: PKIX path building failed
        says: trustStore

- code: remote-cache-failed
  summary: Bazel cannot use the remote cache or executor.
  explanation: The server cannot be reached, refuses these credentials, or has lost a file. The
    tree's rbe_ configs work only for Google's own accounts.
  source: the messages of RemoteModule in Bazel 6.5
  cure:
    advice:
      - Check `cache.remote` and `cache.executor`, and the credentials in your own ~/.bazelrc.
      - To build without the server, take those settings and any rbe_ config out.
  log:
    - pattern: Failed to query remote|Failed to init auth|Application Default Credentials|remote (?:cache|execution).*(?:UNAVAILABLE|DENIED)|CacheNotFoundException
      example:
        log: "ERROR: Failed to query remote execution capabilities: UNAVAILABLE"
        says: cache.remote

- code: installed-headers-incomplete
  summary: TensorFlow's C++ headers include one of a dependency, which is not among them.
  headline: TensorFlow's C++ headers include {header}, which is not among them
  explanation: A checkout lacks what Bazel downloads and generates, and the tree's own install_headers
    target leaves some of it out or puts it in another folder.
  source: [tensorflow/tensorflow#62866, tensorflow/tensorflow#93130, tensorflow/tensorflow#2486]
  cure:
    advice:
      - Compile against a complete set, which `tfcfg build --product c++` delivers. The include folder
        of an installed wheel is another, and `tfcfg.installed_flags()` gives its options.
      - Or add the missing header's folder to the include path. It is under bazel-bin if it is generated,
        and otherwise under external in `bazel info output_base`.
  log:
    - pattern: '^(?!\./)\S*\.h[:(][\d:,)]+ (?:fatal )?error:? (?:C1083.*?)?[''"]?(?P<header>(?:ml_dtypes/)?include/(?:float8|int4|intn|mxfloat)\.h|(?:tsl|xla|absl|google/protobuf|(?:third_party/eigen3/)?(?:unsupported/)?Eigen)/[\w/.]+|tensorflow/(?:cc/ops/\w+\.h|[\w/]+\.pb\.h))\W+(?:No such|file not)'
      unless: [error executing, bazel-out/, "Target //", tensorflow/lite/, external/]
      examples:
        - {log: "include/tsl/platform/ml_dtypes.h:19:10: fatal error: 'ml_dtypes/include/float8.h' file not found", says: float8.h}
        - "status.h:23:10: fatal error: tensorflow/core/lib/core/error_codes.pb.h: No such file or directory"

- code: eigen-wrappers-removed
  summary: The code includes Eigen through third_party/eigen3, which is not on the include path.
  explanation: Up to 2.15, TensorFlow kept wrappers of Eigen's headers there.
  source: tensorflow/addons#2860
  replaces: installed-headers-incomplete
  cure:
    advice:
      - Take third_party/eigen3/ off the front of each such path, or build against the release that the
        code was written for.
      - With a release up to 2.15, the include path is what is wrong. Add the flags of
        tf.sysconfig.get_compile_flags(), or the top of the checkout.
  log:
    - pattern: ^(?!\S*tensorflow/(?:core|tsl|lite)/).*third_party/eigen3/\S*Eigen/\S+?\W+(?:No such|file not)
      example: "./ops/beam_search_ops.h:21:10: fatal error: third_party/eigen3/unsupported/Eigen/CXX11/Tensor: No such file or directory"

- code: nasm-takes-python-header
  summary: NASM's sources get Python's eval.h in place of their own.
  explanation: A variable such as CPATH, which Spack and environment modules set, puts Python's headers
    before those of the tree.
  source: [tensorflow/tensorflow#35014, spack/spack#14234]
  cure:
    advice:
      - Take Python's include folder out of that variable, and out of `bazel.action_env`, for this build.
      - Or install NASM, and add nasm to `system_libs`.
  log:
    - pattern: /python[\d.]+m?/eval\.h:\d+.*error
      near: nasm
      example: |-
        In file included from external/nasm/output/outelf.c:49:0:
        /opt/include/python3.7m/eval.h:10:12: error: unknown type name 'PyObject'

- code: system-lib-missing
  summary: A header, library or program of `system_libs` is missing.
  headline: "{library} is to come from the system, but the build will not find {parts}"
  source: the BUILD files in third_party/systemlibs
  check: doctor.system_libs
  cure:
    advice:
      - Install its development package, or leave it out of `system_libs`.
      - For a copy in another folder, name that in `system_paths.prefix`.

- code: grpc-lacks-ares
  summary: gRPC is compiled with its resolver c-ares, which the tree does not supply.
  explanation: The tree turns that off in an rc file, so this Bazel has probably not read the file.
    Bazel 0.19 stopped reading tools/bazel.rc, which releases up to 1.12 rely on.
  source: [tensorflow/tensorflow#19464, tensorflow/tensorflow#24568]
  cure:
    advice:
      - line: build --define=grpc_no_ares=true
      - Up to 1.12, use Bazel 0.18 or older, or put `import %workspace%/tools/bazel.rc` first in .bazelrc.
      - Or install c-ares, which is libc-ares-dev on Debian.
  log:
    - pattern: grpc_ares\S+ fatal error. '?ares\.h
      example: "external/grpc/src/core/ext/filters/client_channel/resolver/dns/c_ares/grpc_ares_wrapper.cc:30:10: fatal error: ares.h: No such file or directory"

- code: system-openssl-not-linked
  severity: warning
  summary: With the system's OpenSSL, a library is reported to be linked without libcrypto.
  explanation: The pywrap rules give each dependency to only one of TensorFlow's libraries, and both need this one.
  source: tensorflow/tensorflow#125250
  when:
    tensorflow: ">=2.21"
    system: linux
    product: [wheel, c, c++]
    option: USE_PYWRAP_RULES=(?i:true|1)
    system_lib: boringssl
    unless:
      - option: linkopt=-lcrypto
      - file: {path: third_party/systemlibs/boringssl.BUILD, has: '(?s)name = "ssl".*-lcrypto'}
      - file: {path: third_party/xla/third_party/systemlibs/boringssl.BUILD, has: '(?s)name = "ssl".*-lcrypto'}
  cure:
    settings: {linkopts+: [-lcrypto]}
    advice:
      - Add -lcrypto to `linkopts`, or to the linkopts of the rule ssl in third_party/systemlibs/boringssl.BUILD.
      - Or take boringssl out of `system_libs`.
  log:
    - pattern: com_github_grpc_grpc/libtsi.*undefined reference to \W(?:PEM|EVP|X509|BIO)_
      example: "external/com_github_grpc_grpc/libtsi_ssl_credentials.pic.a(ssl_transport_security.pic.o): error: undefined reference to 'EVP_PKEY_free'"

- code: git-state-stale
  summary: The tree's record of its Git branch is missing or out of date.
  explanation: The build puts the commit into its version string, through links into .git. They break when the
    branch changes or Git packs its references.
  source: [tensorflow/tensorflow#10694, tensorflow/tensorflow#5096, tensorflow/tensorflow#17162]
  cure:
    advice:
      - Run `bazel clean --expunge`, and configure again. 
      - If it comes back, make a new branch with `git checkout -b NAME`, which has a reference file of its own.
  log:
    - pattern: (?:no such target|missing input file) '\S*(?:tools/git|local_config_git//):gen/|Run \./configure again, branch was
      example: "ERROR: /src/tensorflow/core/BUILD:1:1: no such target '//tensorflow/tools/git:gen/branch_ref': target 'gen/branch_ref' not declared"

- code: system-nasm-depends-on-itself
  summary: The rule for the system's nasm lists itself as its source.
  source: EasyBuild's patches for system libraries, and third_party/nasm/BUILD.system of each tag
  when:
    tensorflow: ">=1.13,<=2.3"
    system_lib: nasm
    bazel: ">=3"
    file: {path: third_party/nasm/BUILD.system, has: 'srcs = \["nasm"\]'}
  severity: warning
  cure:
    advice:
      - Take nasm out of `system_libs`, or take third_party/nasm/BUILD.system from release 2.4.

- code: system-jsoncpp-lacks-header
  summary: The rule for the system's JsonCpp links headers that it no longer has.
  explanation: JsonCpp 1.9.2 dropped autolink.h and renamed features.h, and releases up to 2.3 list both.
  source: the patches of Gentoo and EasyBuild for JsonCpp, and third_party/systemlibs/jsoncpp.BUILD of each tag
  severity: warning
  when:
    tensorflow: "<=2.3"
    system_lib: jsoncpp_git
    file: {path: third_party/systemlibs/jsoncpp.BUILD, has: autolink}
  cure:
    advice:
      - With JsonCpp 1.9.2 or later, take jsoncpp_git out of `system_libs`, or take third_party/systemlibs/jsoncpp.BUILD
        from release 2.4.

- code: contrib-imports-cloud
  severity: warning
  summary: Without the support for Google Cloud, tensorflow.contrib cannot be imported.
  explanation: The config leaves contrib/cloud out of the wheel, and contrib/__init__.py still imports it.
  source: EasyBuild's patch for 1.13.1
  when:
    tensorflow: ">=1.12,<=1.13"
    system: linux
    product: wheel
    option: no_gcp_support=true
    file: {path: tensorflow/contrib/__init__.py, has: import cloud}
  cure:
    advice:
      - Take the import of cloud out of tensorflow/contrib/__init__.py, or nogcp out of `configs`.

- code: hwloc-needs-sysctl
  summary: The bundled hwloc includes a header that this C library no longer has.
  explanation: glibc 2.32 removed sys/sysctl.h, and the tree's BUILD file for hwloc says that it is there.
  source: [tensorflow/tensorflow#50574, third_party/hwloc of each tag]
  when:
    tensorflow: ">=1.14,<=2.9"
    system: linux
    product: [wheel, c, c++]
    option: with_numa_support=true
    glibc: ">=2.32"
    unless: {file: {path: third_party/hwloc/BUILD.bazel, lacks: '\n *"#undef HAVE_SYS_SYSCTL_H": "#define'}}
  cure:
    advice:
      - Take numa out of `configs`, or take the line with HAVE_SYS_SYSCTL_H out of the BUILD file in third_party/hwloc.

- code: verbs-does-not-compile
  summary: The support for InfiniBand verbs does not compile in this release.
  source: [tensorflow/tensorflow#23618, rdma_mgr.h of each tag]
  when: {tensorflow: "==1.12", product: wheel, option: with_verbs_support=true}
  severity: warning
  cure:
    advice:
      - Take verbs out of `configs`, or build a later release.

- code: ngraph-does-not-build
  severity: warning
  summary: The nGraph support of this release is not known to build.
  source: [tensorflow/tensorflow#23618, tensorflow/tensorflow#35738]
  when: {tensorflow: ["==1.12", ">=1.15,<=2.4"], product: wheel, option: with_ngraph_support=true}
  cure:
    advice:
      - Take ngraph out of `configs`. The separate ngraph-bridge package works with a plain build.
