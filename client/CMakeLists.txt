# Clients know the API and nothing else: none of them links the core or the server.

add_subdirectory(cpp)
add_subdirectory(cli)
