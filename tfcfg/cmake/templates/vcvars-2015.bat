set "VCVARS=%ProgramFiles(x86)%\Microsoft Visual Studio 14.0\VC\bin\amd64\vcvars64.bat"
if defined VS140COMNTOOLS set "VCVARS=%VS140COMNTOOLS%\..\..\VC\bin\amd64\vcvars64.bat"
if not exist "%VCVARS%" for %%f in (vcvars64.bat) do set "VCVARS=%%~$PATH:f"
if not defined VCVARS goto no_visual_studio
