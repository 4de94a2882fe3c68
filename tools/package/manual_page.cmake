# Installs a manual page made from the help of `program`, whose version is `version`.
set(page "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/man/man1/driveloop.1")

# Adds the help of one command, as it is printed, and then that of each command under it.
function(add_help)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${help}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
  string(JOIN " " title driveloop ${ARGN})
  file(APPEND ${page} ".SS ${title}\n.nf\n${text}.fi\n")

  string(REGEX MATCH "\nSubcommands:(\n +[^\n]*)*" listing "${help}")
  string(REGEX MATCHALL "\n  [a-z_]+" names "${listing}")
  foreach(name IN LISTS names)
    string(STRIP ${name} name)
    add_help(${ARGN} ${name})
  endforeach()
endfunction()

file(WRITE ${page} ".TH DRIVELOOP 1 \"\" \"Driveloop ${version}\"\n" [[
.SH NAME
driveloop \- real-time hardware-in-the-loop vehicle simulator
.SH SYNOPSIS
.B driveloop
.I command
.RI [ options ]
.SH DESCRIPTION
Driveloop steps a vehicle at a fixed rate, and exchanges pedal, steering and motion-platform signals with a cockpit.
A wired emergency stop must not depend on it.
The whole manual is in
.IR share/doc/driveloop .
.SH EXIT STATUS
0 done or passed; 1 a check failed; 2 bad input or usage; 3 the run was invalid through timing or a device.
.SH COMMANDS
]])
add_help()
