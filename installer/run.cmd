@echo off
rem Sets up a checkout on Windows, then opens the sample (run.cmd) or runs the tests (run.cmd test).
setlocal
cd /d "%~dp0.."

if exist .venv\Scripts\python.exe goto install
set "new_enough=import sys; sys.exit(sys.version_info < (3, 11))"
set "python=py -3"
%python% -c "%new_enough%" >nul 2>nul
if not "%errorlevel%"=="0" set "python=python"
%python% -c "%new_enough%"
if not "%errorlevel%"=="0" (
    echo wqdesk needs Python 3.11 or later, from python.org. 1>&2
    exit /b 1
)
%python% -m venv .venv
if errorlevel 1 exit /b 1

:install
rem After the first run, nothing here needs the network until pyproject.toml changes.
set "extras=gis"
if "%~1"=="test" set "extras=test,lint"
set "stamp=.venv\installed-%extras:,=-%"
.venv\Scripts\python.exe -c "import filecmp, os, sys; sys.exit(not (os.path.exists(sys.argv[1]) and filecmp.cmp(sys.argv[1], 'pyproject.toml', False)))" "%stamp%"
if not errorlevel 1 goto start
.venv\Scripts\python.exe -m pip install --editable ".[%extras%]"
if errorlevel 1 exit /b 1
copy /y pyproject.toml "%stamp%" >nul

:start
if "%~1"=="test" goto test
.venv\Scripts\wqdesk.exe open --sample
exit /b %errorlevel%

:test
rem SHIFT leaves the whole command line as it is, so the first word is cut from a copy.
set arguments=%*
.venv\Scripts\python.exe -m pytest -n auto %arguments:~5%
exit /b %errorlevel%
