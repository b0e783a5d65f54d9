# Confines a command on Linux where bubblewrap is missing or forbidden. Node cannot make these system calls, and
# Perl comes with git and with nearly every distribution.
#
#   confine.pl namespaces UNSHARE [--bind|--ro-bind SOURCE TARGET]... -- COMMAND...
#   confine.pl landlock   PRCTL   [WRITABLE]... -- COMMAND...
#
# UNSHARE and PRCTL are the numbers of those calls, which differ between processors. The others do not.
use strict;

my ($OPEN_TREE, $MOVE_MOUNT, $MOUNT_SETATTR) = (428, 429, 442);
my ($LANDLOCK_CREATE, $LANDLOCK_ADD_RULE, $LANDLOCK_RESTRICT) = (444, 445, 446);
my ($AT_FDCWD, $AT_EMPTY_PATH, $AT_RECURSIVE, $O_CLOEXEC) = (-100, 0x1000, 0x8000, 0x80000);

my ($method, $number) = splice @ARGV, 0, 2;
my @settings;
push @settings, shift @ARGV while @ARGV && $ARGV[0] ne '--';
shift @ARGV;
($method eq 'landlock' ? \&use_landlock : \&use_namespaces)->(0 + $number, @settings);
exec { $ARGV[0] } @ARGV;
print STDERR "$ARGV[0]: command not found\n";
exit 127;

sub call {
    my ($name, $number, @arguments) = @_;
    my $result = syscall $number, @arguments;
    die "$name failed: $!\n" if $result < 0;
    return $result;
}

sub write_file {
    my ($path, $text) = @_;
    my $file;
    open $file, '>', $path and print $file $text and close $file or die "cannot write $path: $!\n";
}

# Makes every mount read-only but those bound with --bind, and gives the command a network with only a loopback.
sub use_namespaces {
    my ($unshare, @binds) = @_;
    my ($user, $group, $cwd) = ($>, 0 + $), readlink '/proc/self/cwd');
    my ($NEW_USER, $NEW_MOUNTS, $NEW_NETWORK) = (0x10000000, 0x20000, 0x40000000);
    call 'unshare', $unshare, $NEW_USER | $NEW_MOUNTS | $NEW_NETWORK;
    write_file '/proc/self/setgroups', 'deny';
    write_file '/proc/self/uid_map', "$user $user 1";
    write_file '/proc/self/gid_map', "$group $group 1";

    # Every source is taken first, since a mount may hide the next one's.
    my @mounts;
    while (my ($kind, $source, $target) = splice @binds, 0, 3) {
        my $tree = call "open_tree $source", $OPEN_TREE, $AT_FDCWD, $source, 1 | $O_CLOEXEC | $AT_RECURSIVE;
        make_read_only($tree, '') if $kind eq '--ro-bind';
        push @mounts, [$tree, $target];
    }
    make_read_only($AT_FDCWD, '/');
    my $FROM_DESCRIPTOR = 4;
    call "move_mount $_->[1]", $MOVE_MOUNT, $_->[0], '', $AT_FDCWD, $_->[1], $FROM_DESCRIPTOR for @mounts;
    chdir $cwd or die "cannot enter $cwd: $!\n";

    my ($AF_INET, $SOCK_DGRAM, $SET_FLAGS, $UP) = (2, 2, 0x8914, 1);
    socket my $socket, $AF_INET, $SOCK_DGRAM, 0 or die "socket failed: $!\n";
    ioctl $socket, $SET_FLAGS, my $request = pack 'a16 s x22', 'lo', $UP or die "no loopback: $!\n";
}

sub make_read_only {
    my ($folder, $path) = @_;
    my ($READ_ONLY, $PRIVATE) = (1, 1 << 18);
    my $attributes = pack 'Q4', $READ_ONLY, 0, $PRIVATE, 0;
    call 'mount_setattr', $MOUNT_SETATTR, $folder, $path, $AT_EMPTY_PATH | $AT_RECURSIVE, $attributes, 32;
}

# Landlock needs no privilege, so it works in containers. It knows ports but not addresses: TCP may connect only to
# the ports that the system hands out, which is where tests put their own servers.
sub use_landlock {
    my ($prctl, @writable) = @_;
    my $version = call 'landlock', $LANDLOCK_CREATE, 0, 0, 1;
    # Writing, removing and making; then renaming; then truncating.
    my $writes = 0x1ff2 | ($version >= 2 ? 0x2000 : 0) | ($version >= 3 ? 0x4000 : 0);
    my $connects = $version >= 4 ? 2 : 0;
    my $rules = call 'landlock', $LANDLOCK_CREATE, pack('Q2', $writes, $connects), 16, 0;
    for my $path (@writable) {
        opendir my $folder, $path or die "cannot open $path: $!\n";
        call 'landlock', $LANDLOCK_ADD_RULE, $rules, 1, pack('Q l', $writes, fileno $folder), 0;
    }
    if ($connects) {
        open my $range, '<', '/proc/sys/net/ipv4/ip_local_port_range' or die "no range of ports: $!\n";
        my ($first, $last) = split ' ', <$range>;
        syscall $LANDLOCK_ADD_RULE, $rules, 2, pack('Q2', $connects, $_), 0 for $first .. $last;
    }
    my $NO_NEW_PRIVILEGES = 38;
    call 'prctl', $prctl, $NO_NEW_PRIVILEGES, 1, 0, 0, 0;
    call 'landlock', $LANDLOCK_RESTRICT, $rules, 0;
}
