//! What a run asks of a file system, and which refusals it can do without.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether the file system, or the mount, lacks the call that failed.
///
/// | Error | From |
/// |---|---|
/// | `ENOSYS` | Any call that a file system in user space leaves out |
/// | `EINVAL` | `fsync` of a folder, `fallocate` on ZFS and others |
/// | `ENOTSUP`, `ENOTTY` | `F_FULLFSYNC` on SMB, `fallocate` on NFS before 4.2 |
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let codes = [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        if Errno::from_io_error(error).is_some_and(|code| codes.contains(&code)) {
            return true;
        }
    }
    error.kind() == io::ErrorKind::Unsupported
}

fn unless_unsupported(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Makes an empty file `bytes` long, with its space set aside where the file system can do that.
/// Cells are written by system calls, so a full disk is an error there too.
pub fn reserve(file: &File, bytes: u64) -> io::Result<()> {
    // On tmpfs each try starts over, so that frequent signals would never let one end.
    let mut tries = (0..3).map(|_| fs4::FileExt::allocate(file, bytes));
    let ended =
        tries.find(|tried| !matches!(tried, Err(error) if error.kind() == io::ErrorKind::Interrupted));
    unless_unsupported(ended.unwrap_or(Ok(())))?;
    file.set_len(bytes)
}

/// Puts what is written on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_data() {
        // On macOS that was `F_FULLFSYNC`, and a plain `fsync` may still work.
        #[cfg(unix)]
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        synced => synced,
    }
}

/// Takes away everybody's right to write the file, where the file system keeps such rights.
pub fn make_read_only(file: &File) {
    if let Ok(mut permissions) = file.metadata().map(|found| found.permissions()) {
        permissions.set_readonly(true);
        _ = file.set_permissions(permissions);
    }
}

/// Lets the file's user write the file, if it exists and is read-only. Gives its permissions from before.
pub fn make_writable(path: &Path) -> Option<fs::Permissions> {
    let before = path.metadata().ok()?.permissions();
    let mut writable = Some(before.clone()).filter(fs::Permissions::readonly)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        writable.set_mode(before.mode() | 0o200);
    }
    #[cfg(not(unix))]
    #[allow(clippy::permissions_set_readonly_false, reason = "the lint is about Unix")]
    writable.set_readonly(false);
    fs::set_permissions(path, writable).ok().map(|()| before)
}

/// Renames `new` over `old`. Windows, and a folder that Windows shares, refuse that while `old` is read-only.
pub fn replace(new: &Path, old: &Path) -> io::Result<()> {
    match fs::rename(new, old) {
        Err(refusal) if refusal.kind() == io::ErrorKind::PermissionDenied => {
            let before = make_writable(old).ok_or(refusal)?;
            fs::rename(new, old).inspect_err(|_| _ = fs::set_permissions(old, before))
        }
        renamed => renamed,
    }
}

/// Puts the folder's names on the disk, where that can be asked for.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { unless_unsupported(File::open(folder)?.sync_all()) } else { Ok(()) }
}

/// Whether the folder's files are held in memory.
#[cfg(target_os = "linux")]
pub fn is_in_memory(folder: &Path) -> bool {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    rustix::fs::statfs(folder).is_ok_and(|found| matches!(found.f_type as u32, TMPFS | RAMFS))
}

#[cfg(not(target_os = "linux"))]
pub fn is_in_memory(_: &Path) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_missing_call_is_borne_and_a_failed_one_is_not() {
        for code in [Errno::NOSYS, Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP] {
            assert!(unless_unsupported(Err(code.into())).is_ok(), "{code}");
        }
        for code in [Errno::NOSPC, Errno::DQUOT, Errno::IO, Errno::FBIG, Errno::ROFS] {
            assert!(unless_unsupported(Err(code.into())).is_err(), "{code}");
        }
    }
}
