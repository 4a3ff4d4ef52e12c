# Android and iOS

- code: android-ndk-too-new
  summary: Bazel's built-in Android rules do not know this NDK.
  explanation: They expect the layout of NDK 21 or older, with GCC's tools and a platforms folder.
  source: [google-ai-edge/mediapipe#596, tensorflow/tensorflow#62046]
  replaces: compiler-flag-rejected
  cure:
    advice:
      - Use an NDK that _SUPPORTED_ANDROID_NDK_VERSIONS lists in the tree's configure.py, name it in
        `android.ndk_path`, and run `tfcfg write`. NDK 25 needs a tree that uses rules_android_ndk,
        as 2.15 does.
  log:
    - cues: {use: refusals}
      pattern: "'-gcc-toolchain'"
      example: "clang: error: unknown argument: '-gcc-toolchain'"

- code: ios-not-configured
  summary: The tree is not configured for iOS.
  explanation: The packages for Apple's mobile systems have a BUILD.apple file, which configuring
    links into place.
  source: [tensorflow/tensorflow#56114, APPLE_BAZEL_FILES in configure.py]
  cure:
    settings: {ios: true}
    advice:
      - Set `ios` to true and run `tfcfg write`, or answer yes to the question of ./configure about iOS.
  log:
    - pattern: "no such package '\\S*lite/(?:experimental/)?(?:ios|objc|swift)': BUILD file not"
      example: "ERROR: no such package 'tensorflow/lite/ios': BUILD file not found in any of the following directories."

- code: thread-local-needs-newer-ios
  summary: The code uses thread-local variables, which this Apple target lacks.
  explanation: The 32-bit simulator, i386, has them only from iOS 10, and devices from iOS 9.
  source: [tensorflow/tensorflow#55322, tensorflow/tensorflow#56250, tensorflow/tensorflow#18356]
  cure:
    advice:
      - Leave i386 out, by naming the processors in --ios_multi_cpus in place of the config ios_fat.
      - Or raise the minimum, with --ios_minimum_os or with TFL_MINIMUM_OS_VERSION in
        tensorflow/lite/ios/ios.bzl, which is 9.0 up to release 2.10.
      - In tensorflow/contrib/makefile/Makefile, take out -D__thread=thread_local for i386.
  log:
    - cues: thread-local storage is not supported for the current target
      example: "NonBlockingThreadPool.h:468:5: error: thread-local storage is not supported for the current target"
