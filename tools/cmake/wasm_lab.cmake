# lab.wasm: the core, and the lab's request handler with what it calls.
heatsoak_sources(lab_sources lab/wasm present/figures)
add_executable(lab.wasm ${lab_sources} src/lab/lab.c src/lab/lesson.c src/lab/lessons.c src/lab/run.c
               src/lab/scenario.c src/study/edit.c src/study/simulate.c)
target_link_libraries(lab.wasm PRIVATE heatsoak_core)
set_source_files_properties(src/io/output_file.c PROPERTIES HEADER_FILE_ONLY ON) # a browser has nowhere to write
heatsoak_embed(lab.wasm hs_lesson_files scenarios/lessons ${lesson_files})
set(exports malloc free hs_wasm_carry hs_wasm_open hs_wasm_answer hs_wasm_text)
list(TRANSFORM exports PREPEND LINKER:--export=)
# With the stack first, an overflow traps and spoils no data.
target_link_options(lab.wasm PRIVATE -mexec-model=reactor ${exports}
                    LINKER:--strip-all,--stack-first,-z,stack-size=8388608)
