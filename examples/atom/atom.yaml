# From `tfcfg probe`. Build for this machine with `tfcfg build --target FILE`.
version: 1
model: Intel(R) Atom(TM) x5-Z8350 CPU @ 1.44GHz
arch: x86_64
tune: silvermont
features: [cx16, sahf, popcnt, sse3, ssse3, sse4.1, sse4.2, aes, pclmul, movbe, prfchw]
