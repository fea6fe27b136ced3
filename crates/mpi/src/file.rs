//! A file through MPI-IO, for which the `mpi` crate has only the C calls.

#![allow(unsafe_code)]

use std::ffi::{CString, c_int};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::path::Path;

use heapbase_engine::internal::SharedFile;
use mpi::ffi;
use mpi::raw::AsRaw;
use mpi::topology::SimpleCommunicator;

/// MPI counts in 32 bits, so one call moves at most this much.
pub const MOST_BYTES: usize = 8 << 20;

/// Open MPI 4.1 overruns a buffer on a path that is much longer than this.
const LONGEST_NAME: usize = 200;

pub struct MpiFile {
    /// Open until this is dropped.
    handle: ffi::MPI_File,
    /// The descriptor by which MPI knows a file whose path it cannot take.
    _alias: Option<File>,
}

/// A file's calls return their errors, where all others end the job.
fn check(code: c_int) -> io::Result<()> {
    if code == ffi::MPI_SUCCESS as c_int {
        return Ok(());
    }
    let (mut text, mut length) = ([0u8; ffi::MPI_MAX_ERROR_STRING as usize], 0);
    // SAFETY: the buffer has the length that the call asks for.
    unsafe { ffi::MPI_Error_string(code, text.as_mut_ptr().cast(), &mut length) };
    Err(io::Error::other(String::from_utf8_lossy(&text[..length as usize]).replace('\n', " ")))
}

/// Makes a call that is to move `length` bytes and fill in a status. Open MPI reports a failed write
/// only by its count.
fn transfer(length: usize, call: impl FnOnce(*mut ffi::MPI_Status) -> c_int) -> io::Result<()> {
    let (mut status, mut count) = (MaybeUninit::zeroed(), 0);
    check(call(status.as_mut_ptr()))?;
    // SAFETY: the call succeeded, so the status is filled in. The datatype is a constant.
    check(unsafe { ffi::MPI_Get_count(status.as_ptr(), ffi::RSMPI_UINT8_T, &mut count) })?;
    if count == length as c_int {
        return Ok(());
    }
    Err(io::Error::other("the file system took only part of it; is the disk full, or a quota reached?"))
}

impl MpiFile {
    /// Each rank opens the file by itself. A collective open hangs if it fails on only some ranks, and
    /// Open MPI's leaves a lock file behind when the job is killed.
    pub fn open(path: &Path) -> io::Result<Self> {
        // ROMIO takes what stands before a colon for the name of a file system.
        let name = path.as_os_str().as_encoded_bytes();
        let is_awkward = name.len() > LONGEST_NAME || name.contains(&b':');
        let alias = is_awkward.then(|| File::options().read(true).write(true).open(path)).transpose()?;
        let name =
            alias.as_ref().map_or(name.to_vec(), |file| format!("/dev/fd/{}", file.as_raw_fd()).into());
        let (name, mode) = (CString::new(name)?, ffi::MPI_MODE_RDWR as c_int);
        // SAFETY: the constants are set when MPI is loaded.
        let (mut handle, info) = unsafe { (ffi::RSMPI_FILE_NULL, ffi::RSMPI_INFO_NULL) };
        let alone = SimpleCommunicator::self_comm();
        // SAFETY: the communicator is alive, and the name ends in a zero.
        check(unsafe { ffi::MPI_File_open(alone.as_raw(), name.as_ptr(), mode, info, &mut handle) })?;
        Ok(Self { handle, _alias: alias })
    }
}

impl SharedFile for MpiFile {
    fn read_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        bytes.chunks_mut(MOST_BYTES).zip((offset..).step_by(MOST_BYTES)).try_for_each(|(part, at)| {
            let (start, count) = (part.as_mut_ptr().cast(), part.len() as c_int);
            // SAFETY: the file is open, and `part` has `count` bytes.
            transfer(part.len(), |status| unsafe {
                ffi::MPI_File_read_at(self.handle, at as _, start, count, ffi::RSMPI_UINT8_T, status)
            })
        })
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        bytes.chunks(MOST_BYTES).zip((offset..).step_by(MOST_BYTES)).try_for_each(|(part, at)| {
            let (start, count) = (part.as_ptr().cast(), part.len() as c_int);
            // SAFETY: the file is open, and `part` has `count` bytes.
            transfer(part.len(), |status| unsafe {
                ffi::MPI_File_write_at(self.handle, at as _, start, count, ffi::RSMPI_UINT8_T, status)
            })
        })
    }

    fn sync(&self) -> io::Result<()> {
        // SAFETY: the file is open.
        check(unsafe { ffi::MPI_File_sync(self.handle) })
    }
}

impl Drop for MpiFile {
    fn drop(&mut self) {
        // SAFETY: the file is open, and is not used again. All that counts was synced before.
        unsafe { ffi::MPI_File_close(&mut self.handle) };
    }
}
