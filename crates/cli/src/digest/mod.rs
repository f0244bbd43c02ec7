//! Reads an export and writes its digest. Nothing is written where the user looks until all of it has succeeded.

mod delimited;
mod json;
mod log;
mod output;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use hardrail::tools::digest::{DecimalMark, DigestOptions, Summary};
use indicatif::{ProgressBar, ProgressStyle};
use same_file::Handle;

use crate::args::{DigestArgs, ExportFormat};
use crate::input::{self, is_same_file};
use crate::{Exit, System};
use output::Output;

/// An export that can be read more than once, as UTF-8.
struct Export {
    file: File,
    encoding: Option<&'static Encoding>,
    /// Shown only on a terminal.
    progress: ProgressBar,
}

impl Export {
    fn open(args: &DigestArgs) -> Result<Self> {
        let encoding = args
            .encoding
            .as_ref()
            .map(|label| {
                Encoding::for_label(label.as_bytes()).with_context(|| format!("there is no encoding named {label}"))
            })
            .transpose()?;
        let file = if args.file.is_file() {
            File::open(&args.file)?
        } else {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut input::open_raw(&args.file)?, &mut copy)?;
            copy
        };
        let progress = ProgressBar::new(file.metadata()?.len())
            .with_style(ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}")?);
        Ok(Self { file, encoding, progress })
    }

    fn reader(&self) -> Result<impl Read + Send + '_> {
        (&self.file).rewind()?;
        self.progress.reset();
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .bom_override(true)
            .utf8_passthru(self.encoding.is_none())
            .strip_bom(true)
            .build(self.progress.wrap_read(&self.file)))
    }

    fn head(&self) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.reader()?.take(1 << 20).read_to_end(&mut head)?;
        anyhow::ensure!(
            !head.contains(&0),
            "this is not a text file; save a workbook as CSV, and name any other encoding with --encoding"
        );
        Ok(head)
    }
}

pub fn digest(system: &System, args: &DigestArgs, json: bool, out: &mut dyn Write) -> Result<Exit> {
    let opt_out = args
        .opt_out
        .as_ref()
        .map(|path| std::fs::read(path).with_context(|| path.display().to_string()))
        .transpose()?;
    let options = DigestOptions {
        keep: args.keep.clone(),
        tool: args.tool.clone(),
        group_by: args.group_by.clone(),
        sum: args.sum.clone(),
        mean: args.mean.clone(),
        min_group: args.min_group,
        decimal: args
            .decimal
            .as_ref()
            .map(|mark| if mark == "comma" { DecimalMark::Comma } else { DecimalMark::Point }),
        opt_out: opt_out.map(|bytes| hardrail_host::decode(&bytes)),
    };
    refuse_overwriting(system, args)?;
    let mut output = Output::new(args.output.as_deref(), json)?;
    let run = |output: &mut Output| {
        let export = Export::open(args)?;
        let summary = match args.format.map_or_else(|| guess_format(system, &args.file, &export, &options), Ok)? {
            ExportFormat::Csv => delimited::digest(system, &options, &export, output),
            ExportFormat::Json => json::digest(system, &options, &export, output),
            ExportFormat::Log => log::digest(system, &options, &export, output),
        };
        export.progress.finish_and_clear();
        summary
    };
    let summary = run(&mut output).with_context(|| args.file.display().to_string())?;
    output.finish(&summary, out)?;
    report(&summary);
    Ok(Exit::Fine)
}

/// A log keeps every column, so nothing that may be a table is taken for one.
fn guess_format(system: &System, path: &Path, export: &Export, options: &DigestOptions) -> Result<ExportFormat> {
    let head = export.head()?;
    let mut visible = head.iter().filter(|byte| !byte.is_ascii_whitespace());
    let is_json =
        matches!((visible.next(), visible.next()), (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b']')));
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let listed: Vec<String> = system.guard.internal().listed_fields().map(str::to_owned).collect();
    let is_named_so = name.ends_with(".log") || name.contains(".log.");
    let is_log = match listed.is_empty() {
        _ if options.tool.is_some() || options.named_columns().next().is_some() => false,
        true => is_named_so || name.ends_with(".txt") && !is_json && !delimited::is_table(&head),
        false => is_named_so && !is_json && !delimited::has_any_column(&head, &listed),
    };
    let text = String::from_utf8_lossy(&head).to_lowercase();
    let heading: Vec<&str> = text.trim_start().lines().take(1).flat_map(str::split_whitespace).collect();
    let is_in_it = |field: &String| heading.contains(&field.as_str()) || text.contains(&format!("\"{field}\":"));
    anyhow::ensure!(
        !is_log || !listed.iter().any(|field| is_in_it(&field.to_lowercase())),
        "this log seems to hold records, and data.fields cannot be applied to a log\n\
         help: export it as CSV or JSON Lines, or pass --format log to keep whole lines"
    );
    Ok(match () {
        () if is_log => ExportFormat::Log,
        () if is_json => ExportFormat::Json,
        () => ExportFormat::Csv,
    })
}

/// The output takes the place of whatever has its name, which must be nothing that this run or the policy relies on.
fn refuse_overwriting(system: &System, args: &DigestArgs) -> Result<()> {
    let Some(output) = &args.output else { return Ok(()) };
    let is_redirected = || {
        output.is_file()
            && Handle::stdin().is_ok_and(|input| Handle::from_path(output).is_ok_and(|output| output == input))
    };
    let is_input = if args.file == Path::new("-") { is_redirected() } else { is_same_file(output, &args.file) };
    anyhow::ensure!(!is_input, "the output would replace the export itself");
    let is_own = system.own_files().chain(args.opt_out.clone()).any(|file| is_same_file(output, &file));
    anyhow::ensure!(!is_own, "the output would replace the opt-out list, the policy or a file that it names");
    Ok(())
}

fn report(summary: &Summary) {
    eprintln!(
        "Rows read: {}. Dropped as opted out: {}. Cells redacted: {}.",
        summary.rows, summary.opted_out_rows, summary.redacted_cells
    );
    if !summary.dropped_columns.is_empty() {
        eprintln!("Columns dropped: {}.", summary.dropped_columns.join(", ").replace(char::is_control, " "));
    }
    for (what, count) in [
        ("Repeated headers and totals skipped", summary.skipped_rows),
        ("Cells with no figure, left out of sums and means", summary.missing_figures),
        ("Small groups suppressed", summary.suppressed_groups),
    ] {
        if count > 0 {
            eprintln!("{what}: {count}.");
        }
    }
}
