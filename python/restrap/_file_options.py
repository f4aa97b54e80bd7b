"""The options of a file, which the core does not list among its own."""

FILE_OPTIONS = {
    "sep": "A file's separator: a character, tab or space (default: found from the file)",
    "decimal": "point or comma (default: found from the file)",
    "encoding": "Such as windows-1252 or utf-16 (default: utf-8)",
    "sheet": "A workbook's sheet, by name or number (default: the first)",
    "na": "Further missing values, such as -99 or Undetermined: one, or a list",
}
