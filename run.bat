@echo off
rem Sets everything up, then opens vowelgui with any arguments. "run test" runs the tests instead.
rem No line puts the arguments in brackets, which a name such as data(1).csv would close.
setlocal
set "python=python"
where py >nul 2>nul && set "python=py -3"
%python% "%~dp0launch.py" %*
set "status=%errorlevel%"
if "%status%"=="0" exit /b 0
if "%status%"=="9009" echo vowelgui needs Python 3.11 or later: https://www.python.org/downloads/
rem After a double-click or a dropped file, the window would close before the error could be read.
if "%~1"=="" pause
if not "%~x1"=="" pause
exit /b %status%
