//! Reading and writing on the disk.

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use ejecta_formats::{Format, Opened, file, open};

use crate::vox_file::VoxFile;

fn names(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn write(path: &Path, text: &str) -> Result<(), file::Error> {
    file::write(path, |out| out.write_all(text.as_bytes()))
}

#[test]
fn a_write_replaces_the_old_file_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("é a.txt");
    write(&path, "old and long").unwrap();
    write(&path, "new").unwrap();
    assert_eq!(file::read(&path).unwrap(), b"new");
    assert_eq!(names(folder.path()), ["é a.txt"]);
}

#[test]
fn a_write_that_runs_out_of_space_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ejecta");
    write(&path, "old").unwrap();
    let result = file::write(&path, |out| {
        out.write_all(&[1; 200_000]).and(Err::<(), _>(ErrorKind::StorageFull.into()))
    });
    let error = result.unwrap_err().to_string();
    assert!(error.contains("world.ejecta") && error.contains("free some space"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(names(folder.path()), ["world.ejecta"]);
}

/// The test runs itself again as the process to kill.
#[test]
fn a_write_that_is_killed_leaves_the_old_file_whole() {
    if let Some(path) = std::env::var_os("EJECTA_TEST_KILLED_WRITE") {
        let write_until_killed = |out: &mut dyn Write| {
            out.write_all(&[1; 200_000])?;
            io::stderr().write_all(b"halfway\n")?;
            io::stdin().read_line(&mut String::new()).and(Err::<(), _>(io::Error::other("not killed")))
        };
        return file::write(path.as_ref(), write_until_killed).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.ejecta");
    write(&path, "old").unwrap();
    let mut child = (Command::new(std::env::current_exe().unwrap()))
        .args(["--exact", "file::a_write_that_is_killed_leaves_the_old_file_whole"])
        .env("EJECTA_TEST_KILLED_WRITE", &path)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(said.unwrap().unwrap(), "halfway");
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_noticed_even_if_the_encoder_ignores_it() {
    let error =
        file::write(Path::new("/dev/full"), |out| Ok::<_, io::Error>(out.write_all(&[1; 200_000]).is_ok()));
    assert!(error.unwrap_err().to_string().contains("free some space"));
}

#[test]
#[cfg(unix)]
fn a_write_goes_through_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, real, plain] = ["link", "real", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    write(&link, "first").unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&real), mode(&plain));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    write(&link, "second").unwrap();
    assert_eq!((fs::read(&real).unwrap(), mode(&real), link.is_symlink()), (b"second".to_vec(), 0o640, true));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(write(&link, "third").unwrap_err().to_string().contains("read-only"));
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [missing, huge, text] =
        ["missing/a.vox", "huge.vox", "text.vox"].map(|name| folder.path().join(name));
    fs::File::create(&huge).unwrap().set_len(file::MAX_BYTES + 1).unwrap();
    fs::write(&text, "hello").unwrap();
    let cases = [
        (&*missing, open(&missing, &[]).err(), "check the path"),
        (&huge, open(&huge, &[]).err(), "limit of 1 GiB"),
        (&text, open(&text, &[]).err(), "neither"),
        (folder.path(), open(folder.path(), &[]).err(), "is a folder"),
        (folder.path(), write(folder.path(), "").err(), "is a folder"),
        (&missing, file::check_writable(&missing).err(), "there is no folder"),
        (&missing, write(&missing, "").err(), "there is no folder"),
    ];
    for (path, error, cause) in cases {
        let error = error.unwrap().to_string();
        assert!(error.contains(path.to_str().unwrap()) && error.contains(cause), "{error}");
    }
}

#[test]
fn files_are_read_by_content_and_written_by_extension() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.EJECTA");
    fs::write(&path, VoxFile::new().speck(1).bytes()).unwrap();
    assert!(matches!(open(&path, &[]), Ok(Opened::Vox(_))));
    assert_eq!(Format::from_extension(&path), Some(Format::Ejecta));
    assert_eq!(Format::from_extension(Path::new("vox")), None);
}
