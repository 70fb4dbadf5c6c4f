/* `carom lab`: writes the browser lab with a scene in it, and opens it. */
#include "commands.h"

#include <carom/output.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PATH_SIZE = 4096, WAITS = 20, WAIT_NANOSECONDS = 50000000 };

extern char **environ;

/* An opener soon exits, and a browser stays. Either is a success, unless it exits with a failure at once. */
static bool has_started(pid_t child)
{
    for (int turn = 0, status; turn < WAITS; turn++) {
        if (waitpid(child, &status, WNOHANG) == child) return WIFEXITED(status) && WEXITSTATUS(status) == 0;
        nanosleep(&(struct timespec){.tv_nsec = WAIT_NANOSECONDS}, NULL);
    }
    return true;
}

static bool open_in_browser(char *path)
{
#ifdef __APPLE__
    char opener[] = "open";
#else
    char opener[] = "xdg-open";
#endif
    char *chosen = getenv("BROWSER");
    char *arguments[] = {chosen && *chosen ? chosen : opener, path, NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) return false;
    /* A browser chatters, and would hold a pipe open for as long as it runs. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    pid_t child;
    const bool spawned = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return spawned && has_started(child);
}

static int write_lab(const carom_scene *scene, const char *path)
{
    carom_error error;
    return carom_scene_write_lab(scene, path, &error) == CAROM_OK ? STATUS_DONE : show_error(&error);
}

static int open_lab(const carom_scene *scene, bool is_quiet)
{
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_SIZE], path[PATH_SIZE + sizeof "/carom-lab.html"];
    snprintf(folder, sizeof folder, "%s/carom-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) return complain(STATUS_FAILED, "cannot make a temporary folder; give --output FILE.html");
    snprintf(path, sizeof path, "%s/carom-lab.html", folder);
    const int status = write_lab(scene, path);
    if (status != STATUS_DONE) {
        rmdir(folder);
        return status;
    }
    if (!open_in_browser(path)) return complain(STATUS_FAILED, "no browser would start; open %s in one yourself", path);
    if (!is_quiet) say(stdout, "The lab is opening in your browser, from %s\n", path);
    return STATUS_DONE;
}

int perform_lab(const Invocation *invocation)
{
    Invocation with_scene = *invocation;
    if (!with_scene.operand) with_scene.operand = "three-carts";
    carom_scene *scene;
    int status = load_scene(&with_scene, &scene);
    const char *output = option(invocation, "output");
    if (status == STATUS_DONE)
        status = output ? write_lab(scene, output) : open_lab(scene, option(invocation, "quiet"));
    carom_scene_destroy(scene);
    return status;
}
