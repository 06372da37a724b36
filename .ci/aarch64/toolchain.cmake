# Debian's cross compiler. CLI11 and nlohmann-json are only headers, so the host's serve.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(fmt_DIR ${CMAKE_CURRENT_LIST_DIR})
