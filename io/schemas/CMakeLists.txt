find_program(FLATC flatc REQUIRED)

set(schemas signal.fbs link.fbs recording.fbs)
set(cpp ${DRIVELOOP_GENERATED}/io/schemas)
set(python ${DRIVELOOP_GENERATED}/python)

add_custom_command(
  OUTPUT ${cpp}/signal_generated.h ${cpp}/link_generated.h ${cpp}/recording_generated.h
         ${cpp}/recording_bfbs_generated.h ${python}/driveloop/schema/Datagram.py
  COMMAND ${FLATC} --cpp --scoped-enums -o ${cpp} ${schemas}
  COMMAND ${FLATC} --cpp --scoped-enums --bfbs-gen-embed --bfbs-comments -o ${cpp} recording.fbs
  COMMAND ${FLATC} --python --gen-object-api -o ${python} signal.fbs link.fbs
  DEPENDS ${schemas}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMENT "Compiling the FlatBuffers schemas")
add_custom_command(
  OUTPUT ${cpp}/view_generated.h
  COMMAND ${FLATC} --cpp --scoped-enums -o ${cpp} view.fbs
  DEPENDS view.fbs
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(driveloop_schemas DEPENDS ${cpp}/view_generated.h ${cpp}/link_generated.h)
