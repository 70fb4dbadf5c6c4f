#include "io/file.h"

#include "base/memory.h"
#include "io/formats/gzip.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* One fixed name, so that a save that was killed leaves nothing that the next one does not clear away. */
static const char PARTIAL_SUFFIX[] = ".carom-partial";

enum { COPY_SIZE = 1 << 14 };

struct File {
    int descriptor;
    int error; /* The errno of the first failure. */
    bool is_regular, is_unused;
    uint64_t length;
    Stream *stream;
    Gzip *gzip;
    char *path;
    char target[FILE_PATH_SIZE];
    char partial[FILE_PATH_SIZE + sizeof PARTIAL_SUFFIX]; /* "" unless it will replace the target. */
};

static const char *failure_phrase(int error)
{
    switch (error) {
    case ENOENT:
    case ENOTDIR:
        return PHRASE("%s: cannot be written, as its folder does not exist; make the folder, or name another");
    case EACCES:
    case EPERM:
    case EROFS: return PHRASE("%s: cannot be written, as permission is denied; name a place where you may write");
    case EISDIR: return PHRASE("%s: cannot be written, as it is a folder; name a file");
    case ENOSPC:
    case EDQUOT: return PHRASE("%s: cannot be written, as the disk is full; free some space, or write elsewhere");
    case EFBIG: return PHRASE("%s: cannot be written, as it is too large; raise the limit on files, or write less");
    case EPIPE: return PHRASE("%s: cannot be written, as the pipe was closed; keep its reader open to the end");
    default: return NULL;
    }
}

static carom_status check(const File *file, Fault *fault)
{
    if (file->error == 0) return file->stream->status == CAROM_OK ? CAROM_OK : fail_memory(fault);
    const char *phrase = failure_phrase(file->error);
    if (phrase) return fail(fault, CAROM_OUTPUT_FAILED, phrase, file->path);
    return fail(fault, CAROM_OUTPUT_FAILED, "%s: cannot be written (%s); name another place", file->path,
                strerror(file->error));
}

/* Notes the first system call that fails. */
static bool succeeded(File *file, bool success)
{
    if (!success && file->error == 0) file->error = errno;
    return file->error == 0;
}

static bool write_bytes(void *context, const char *bytes, size_t length)
{
    File *file = context;
    while (length > 0) {
        const ssize_t written = write(file->descriptor, bytes, length);
        if (written < 0 && errno == EINTR) continue;
        if (!succeeded(file, written >= 0)) return false;
        bytes += written;
        length -= (size_t)written;
        file->length += (uint64_t)written;
    }
    return true;
}

static int open_partial(File *file, const struct stat *old)
{
    if (!file_resolve(file->path, file->target) || (old && access(file->target, W_OK) != 0)) return -1;
    snprintf(file->partial, sizeof file->partial, "%s%s", file->target, PARTIAL_SUFFIX);
    unlink(file->partial);
    return open(file->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? old->st_mode & 0777 : 0666);
}

static void open_descriptor(File *file, FileMode mode)
{
    struct stat old;
    const bool existed = stat(file->path, &old) == 0;
    file->is_regular = !existed || S_ISREG(old.st_mode);
    if (mode == FILE_REPLACE && file->is_regular)
        file->descriptor = open_partial(file, existed ? &old : NULL);
    else
        file->descriptor = open(file->path, O_WRONLY | O_CREAT | O_CLOEXEC | (mode == FILE_EMPTY ? O_TRUNC : 0), 0666);
    if (succeeded(file, file->descriptor >= 0) && mode == FILE_KEEP && !existed)
        file->is_unused = file_resolve(file->path, file->target);
}

static carom_status start(File *file, const char *path, FileMode mode, Fault *fault)
{
    file->path = duplicate_text(path);
    if (!file->path) return fail_memory(fault);
    if (file_is_gzip(path)) {
        file->gzip = gzip_create(write_bytes, file);
        if (!file->gzip || !stream_open(file->stream, gzip_write, file->gzip)) return fail_memory(fault);
    } else if (!stream_open(file->stream, write_bytes, file))
        return fail_memory(fault);
    open_descriptor(file, mode);
    return check(file, fault);
}

carom_status file_open(const char *path, FileMode mode, File **file, Stream *stream, Fault *fault)
{
    *stream = (Stream){0};
    *file = allocate(1, sizeof **file);
    if (!*file) return fail_memory(fault);
    (*file)->descriptor = -1;
    (*file)->stream = stream;
    const carom_status status = start(*file, path, mode, fault);
    if (status == CAROM_OK) return CAROM_OK;
    file_close(*file, status, fault);
    *file = NULL;
    return status;
}

bool file_is_regular(const File *file)
{
    return file->is_regular;
}

carom_status file_cut(File *file, uint64_t length, Fault *fault)
{
    file->is_unused = false;
    if (!file->is_regular) return CAROM_OK;
    const off_t end = (off_t)length;
    succeeded(file, ftruncate(file->descriptor, end) == 0 && lseek(file->descriptor, end, SEEK_SET) == end);
    file->length = length;
    return check(file, fault);
}

carom_status file_flush(File *file, Fault *fault)
{
    stream_flush(file->stream);
    return check(file, fault);
}

bool file_lend(Stream *stream, char path[FILE_PATH_SIZE], uint64_t *length)
{
    const File *file = stream->context;
    if (stream->write != write_bytes || !file->is_regular || !stream_flush(stream)) return false;
    *length = file->length;
    return file_resolve(file->partial[0] != '\0' ? file->partial : file->path, path);
}

void file_take_back(Stream *stream, uint64_t length, bool written)
{
    File *file = stream->context;
    file->length = length;
    errno = EIO;
    if (!succeeded(file, written && lseek(file->descriptor, (off_t)length, SEEK_SET) >= 0))
        stream->status = CAROM_OUTPUT_FAILED;
}

/* Leaves a whole file on the system's side, compressed or not. */
static carom_status complete(File *file, Fault *fault)
{
    TRY(file_flush(file, fault));
    if (file->gzip && !gzip_end_member(file->gzip) && file->error == 0) return fail_memory(fault);
    return check(file, fault);
}

/* Some file systems cannot be asked for this, and say EINVAL. */
static bool synchronise(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

carom_status file_mark(File *file, uint64_t *length, Fault *fault)
{
    TRY(complete(file, fault));
    if (file->is_regular) succeeded(file, synchronise(file->descriptor));
    *length = file->length;
    return check(file, fault);
}

/* The new name is durable only once its folder is. */
static void take_place(File *file)
{
    if (!succeeded(file, rename(file->partial, file->target) == 0)) return;
    strrchr(file->target, '/')[1] = '\0';
    const int folder = open(file->target, O_RDONLY | O_CLOEXEC);
    if (folder < 0) return;
    succeeded(file, synchronise(folder));
    close(folder);
}

static carom_status close_descriptor(File *file, carom_status status, Fault *fault)
{
    const bool replaces = file->partial[0] != '\0';
    if (status == CAROM_OK) status = complete(file, fault);
    if (status == CAROM_OK && replaces) succeeded(file, synchronise(file->descriptor));
    const bool is_good = succeeded(file, close(file->descriptor) == 0) && status == CAROM_OK;
    if (replaces && is_good) take_place(file);
    if (status == CAROM_OK) status = check(file, fault);
    if (status != CAROM_OK && replaces) unlink(file->partial);
    if (status != CAROM_OK && file->is_unused) unlink(file->target);
    return status;
}

carom_status file_close(File *file, carom_status status, Fault *fault)
{
    if (!file) return status;
    if (file->descriptor >= 0) status = close_descriptor(file, status, fault);
    if (file->gzip) gzip_destroy(file->gzip);
    stream_release(file->stream);
    release(file->path);
    release(file);
    return status;
}

static void copy_into(File *file, const char *path)
{
    const int source = open(path, O_RDONLY | O_CLOEXEC);
    if (!succeeded(file, source >= 0)) return;
    char bytes[COPY_SIZE];
    ssize_t length;
    do length = read(source, bytes, sizeof bytes);
    while (succeeded(file, length >= 0) && length > 0 && write_bytes(file, bytes, (size_t)length));
    close(source);
}

carom_status file_keep_copy(const char *path, char **copy, Fault *fault)
{
    Text name = {0};
    text_format(&name, "%s.kept", path);
    for (int number = 2; !name.failed && file_exists(name.bytes); number++) {
        text_clear(&name);
        text_format(&name, "%s.kept-%d", path, number);
    }
    File *file = NULL;
    Stream stream;
    carom_status status = name.failed ? fail_memory(fault) : file_open(name.bytes, FILE_REPLACE, &file, &stream, fault);
    if (status == CAROM_OK) copy_into(file, path);
    status = file_close(file, status, fault);
    if (status != CAROM_OK) text_release(&name);
    *copy = name.bytes;
    return status;
}
