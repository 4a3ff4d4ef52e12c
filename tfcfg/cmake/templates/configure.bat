{prologue}

{choose_toolkit}if not exist "%BUILD_DIR%" mkdir "%BUILD_DIR%"
if exist {stamp} del {stamp}
rem A setting that was removed would live on in the old cache.
if exist "%BUILD_DIR%\CMakeCache.txt" del "%BUILD_DIR%\CMakeCache.txt"
rem CMake before 3.8 refuses -T host=x64, and reads PreferredToolArchitecture instead.
set "HOST_TOOLSET=-T host=x64"
for /f "tokens=3,4 delims=. " %%a in ('cmake --version') do (
  if "%%a"=="3" if %%b lss 8 set "HOST_TOOLSET="
)
rem -H names the sources. Its newer spelling, -S, needs CMake 3.13.
{cmake} -G "{generator}" -A x64 %HOST_TOOLSET% -C tfcfg-cache.cmake -Htensorflow\contrib\cmake "-B%BUILD_DIR%"
{stop_on_failure}
echo build.bat needs this file.>{stamp}
exit /b 0

{failures}
