# Writes KaTeX, from Debian's libjs-katex, as C++ for the pages that the command line prints.

function(atwood_embed_katex output)
  find_path(KATEX_DIRECTORY katex.min.js PATHS /usr/share/javascript/katex REQUIRED)
  file(READ ${KATEX_DIRECTORY}/katex.min.js script)
  string(PREPEND script "// KaTeX: copyright Khan Academy and other contributors, MIT licence.\n")
  string(APPEND script [[
;for (const span of document.querySelectorAll(".math")) {
  const displayMode = span.classList.contains("display");
  katex.render(span.textContent, span,
               {displayMode, throwOnError: false, strict: false, trust: false, maxSize: 20});
}]])
  string(SHA256 digest "${script}")
  string(HEX "${script}" script)

  # Only the WOFF2 form of each font is kept.
  file(READ ${KATEX_DIRECTORY}/katex.min.css style)
  string(REGEX REPLACE ",url\\([^)]*\\) format\\([^)]*\\)" "" style "${style}")
  string(REGEX MATCHALL "fonts/[A-Za-z0-9_-]+\\.woff2" paths "${style}")
  set(fonts "")
  foreach(path IN LISTS paths)
    file(READ ${KATEX_DIRECTORY}/${path} font HEX)
    string(APPEND fonts "{\"${path}\", \"${font}\"},\n")
  endforeach()

  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
const char* const kStyle = R"css(@style@)css";
const char* const kScript = "@script@";
const char* const kScriptSha256 = "@digest@";
const std::pair<const char*, const char*> kFonts[] = {@fonts@};
]])
endfunction()
