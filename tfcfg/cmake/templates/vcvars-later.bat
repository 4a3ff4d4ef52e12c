set "VCVARS={programs}\Microsoft Visual Studio\{year}\Enterprise\VC\Auxiliary\Build\vcvars64.bat"
if not exist "%VCVARS%" set "VCVARS={programs}\Microsoft Visual Studio\{year}\Professional\VC\Auxiliary\Build\vcvars64.bat"
if not exist "%VCVARS%" set "VCVARS={programs}\Microsoft Visual Studio\{year}\Community\VC\Auxiliary\Build\vcvars64.bat"
if not exist "%VCVARS%" set "VCVARS=%ProgramFiles(x86)%\Microsoft Visual Studio\{year}\BuildTools\VC\Auxiliary\Build\vcvars64.bat"
if not exist "%VCVARS%" for %%f in (vcvars64.bat) do set "VCVARS=%%~$PATH:f"
if not defined VCVARS goto no_visual_studio
