:no_checkout
echo This script belongs beside tfcfg-cache.cmake, on a drive with a letter. 1>&2
exit /b 1

:semicolon
echo The checkout's path holds a semicolon, where CMake would split it. Move it. 1>&2
exit /b 1

:no_visual_studio
echo Cannot find the vcvars64.bat of Visual Studio {year}. Install its C++ tools, or set cmake.vcvars. 1>&2
exit /b 1
