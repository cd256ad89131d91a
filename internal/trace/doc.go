// Package trace writes and reads tables: a run's own, under trace/, and the
// results of experiments. A table is a Parquet file with zstd pages and bounded
// row groups, so that neither side holds more than a row group in memory.
//
// A table of struct rows takes its columns from `parquet:"name"` tags. The ticks
// table has its own writer, because its columns are known only at run time and
// it is written on every tick.
package trace
