# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""QEMU's command line.  Its relative paths are in the boot's directory."""

import json
import os
import re
import subprocess
from pathlib import Path

import plugin
import secureboot
import userland
from arch import AMD64
from boot import MODELLED, Boot
from common import CACHE, KERNELS, TREE, LabError, locked
from kernel import Kernel
from kernels import kernel_named

HEADLESS = ("-nodefaults", "-no-reboot", "-display", "none")
QEMU = ("qemu-system-x86_64", *HEADLESS)
# Wider vector units make an emulated CPU slower, not faster.
EMULATED_CPU = "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,+rdrand,+pdpe1gb"
SHARES_PORT = 3
WRITABLE_SHARE = "run"
KERNEL_ARGUMENTS = (
    "console=ttyS0,115200 loglevel=5 panic=-1 oops=panic printk.devkmsg=on",
    # An emulated CPU that shares its host keeps poor time.
    "tsc=reliable no_timer_check nowatchdog",
    # Tests keep a netdev's name from the moment that it appears.
    "net.ifnames=0",
    # The rest only shortens the boot.
    "mitigations=off cryptomgr.notests rcupdate.rcu_expedited=1 audit=0",
    "init_on_alloc=0 lsm=capability norandmaps nokaslr",
)


def kvm_works(kernel: Kernel) -> bool:
    """Some hosts offer a /dev/kvm that cannot run Linux, so try it once."""
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return False
    host_boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    verdict = CACHE / "kvm" / host_boot
    with locked(verdict.parent):
        if not verdict.exists():
            trial = subprocess.run(
                ["timeout", "-sKILL", "5", *QEMU, "-accel", "kvm", "-cpu",
                 "host", "-m", "512M", "-smp", "2", "-serial", "stdio",
                 "-kernel", kernel.image(), "-append",
                 "console=ttyS0 quiet panic=-1"],
                stdin=subprocess.DEVNULL, capture_output=True)
            verdict.parent.mkdir(exist_ok=True)
            verdict.write_text(str(b"Unable to mount root" in trial.stdout))
    return verdict.read_text() == "True"


def mac(number: int, port: int = 0) -> str:
    return f"02:00:00:00:{port:02x}:{number:02x}"


def clock(boot: Boot) -> list[str]:
    """The guest's TSC is the host's, which it mismeasures on a busy host."""
    bogomips = re.search(r"bogomips\s*: (\d+\.\d+)", Path("/proc/cpuinfo").read_text())
    if boot.icount or not bogomips:
        return []
    return [f"tsc_early_khz={float(bogomips[1]) * 500:.0f}"]


def processor(boot: Boot) -> list[str]:
    if boot.icount:
        return ["-accel", "tcg", "-cpu", EMULATED_CPU, "-icount", "shift=0"]
    if not boot.plugin and kvm_works(Kernel(KERNELS[-1])):
        return ["-accel", "kvm", "-cpu", "host"]
    return ["-accel", "tcg", "-cpu", EMULATED_CPU]


def root_port(number: int) -> list[str]:
    return ["-device", f"pcie-root-port,id=port{number},chassis={number},"
            f"addr=1{number}.0,hotplug=off"]


def shared_directories(kernel: Kernel) -> dict[str, Path]:
    """The tags by which guest/initrd.sh mounts them, and their paths."""
    return {"root": userland.root(kernel.arch), "tree": TREE, "cache": CACHE,
            WRITABLE_SHARE: Path(".")}


def shares(boot: Boot, kernel: Kernel) -> list[str]:
    options = root_port(SHARES_PORT) if boot.slot else []
    for function, (tag, path) in enumerate(shared_directories(kernel).items()):
        # 9p survives a suspend only if its device is not reset.
        place = (f",bus=port{SHARES_PORT},addr=0.{function},multifunction=on,"
                 "x-pcie-pm-no-soft-reset=on") if boot.slot else ""
        if kernel.share_type == "virtiofs":
            options += ["-chardev", f"socket,id={tag},path={tag}.fs",
                        "-device", f"vhost-user-fs-pci,chardev={tag},tag={tag}{place}"]
        else:
            options += ["-fsdev", f"local,id={tag},path={path},multidevs=remap,security_model=none,"
                        f"readonly={'off' if tag == WRITABLE_SHARE else 'on'}",
                        "-device", f"virtio-9p-pci,fsdev={tag},mount_tag={tag}{place}"]
    return options


def serial_ports(boot: Boot, interactive: bool) -> list[str]:
    """The back ends of ttyS0 to ttyS3: the console, the results, and each model's channel."""
    ports = (["stdio,signal=off,logfile=console.log", "null"] if interactive else
             ["file,path=console.log", "stdio"])
    ports += [f"socket,path={stem}.control" if name in MODELLED else "null"
              for name in boot.adapters for stem in boot.functions(name)]
    return [word for number, port in enumerate(ports)
            for word in ("-chardev", f"{port},id=serial{number}")]


def x86_machine(boot: Boot) -> list[str]:
    options = [*QEMU, *processor(boot),
               "-machine", "q35,memory-backend=ram,sata=off,smbus=off,i8042=off",
               "-global", "ICH9-LPC.acpi-pci-hotplug-with-bridge-support=off"]
    for number in range(2 + len(boot.adapters) * boot.ports):
        options += ["-device", f"isa-serial,chardev=serial{number},index={number}"]
    if boot.iommu:
        options += ["-device", "intel-iommu,caching-mode=on,intremap=off"]
    if boot.plugin:
        options += ["-plugin", str(plugin.LIBRARY)]
    if boot.secure_boot:
        options += secureboot.qemu_options()
    return options


def arm64_machine(boot: Boot) -> list[str]:
    """The board has too few serial ports of its own, so all are on a PCI card."""
    if boot.iommu or boot.icount or boot.plugin or boot.slot:
        raise LabError("--iommu, --icount, --plugin and --slot are only for x86-64 guests")
    ports = "".join(f",chardev{number + 1}=serial{number}"
                    for number in range(2 + len(boot.adapters) * boot.ports))
    return ["qemu-system-aarch64", *HEADLESS, "-accel", "tcg", "-cpu", "cortex-a76",
            "-machine", "virt,gic-version=3,memory-backend=ram",
            "-device", f"pci-serial-4x{ports}"]


def adapter(boot: Boot, name: str, number: int) -> list[str]:
    """lib.sh derives the PCI address, MAC and serial port from the number."""
    options = []
    if name in MODELLED:
        bus, device = (f"port{number}", "0") if boot.slot else ("pcie.0", f"1{number}")
        options += root_port(number) if boot.slot else []
        for function, stem in enumerate(boot.functions(name), boot.function):
            options += ["-device", json.dumps({
                "driver": "vfio-user-pci", "bus": bus, "addr": f"{device}.{function}",
                "multifunction": boot.ports > 1,
                "socket": {"type": "unix", "path": f"{stem}.pci"}})]
        # Linux looks for further functions only if there is a function 0 that announces them.
        if boot.function:
            options += ["-device", f"pci-testdev,bus={bus},addr={device}.0,multifunction=on"]
    if MODELLED.get(name) != "bnxt_re":
        device = f"virtio-net-pci,mac={mac(boot.host or number)},romfile="
        if boot.link:
            options += ["-netdev", "dgram,id=link,local.type=unix,remote.type=unix,"
                        f"local.path={boot.link}.{boot.host},"
                        f"remote.path={boot.link}.{3 - boot.host}"]
            device += ",netdev=link"
        options += ["-device", device]
    return options


def command(boot: Boot, interactive: bool) -> list[str]:
    kernel = kernel_named(boot.kernel)
    arguments = [*KERNEL_ARGUMENTS, *clock(boot), f"TREE={TREE}", f"SHARES={kernel.share_type}"]
    options = [*(x86_machine(boot) if kernel.arch == AMD64 else arm64_machine(boot)),
               "-smp", str(boot.cpus), "-m", boot.memory, *serial_ports(boot, interactive),
               "-object", f"memory-backend-memfd,id=ram,size={boot.memory},share=on",
               "-kernel", str(secureboot.image(kernel) if boot.secure_boot else kernel.image()),
               "-initrd", "initrd" if boot.initrd else str(kernel.initrd())]
    if boot.initrd:
        options += ["-drive", f"file={kernel.root_disk()},format=raw,if=virtio,snapshot=on"]
        arguments += ["root=/dev/vda rootfstype=ext4 rw init=/init"]
    if boot.rdma_core:
        arguments += [f"LAYER={userland.rdma_core(kernel.arch, boot.rdma_core).relative_to(CACHE)}"]
    if boot.iommu:
        arguments += ["intel_iommu=on iommu.strict=1"]
    if boot.secure_boot:
        arguments += [secureboot.KERNEL_ARGUMENT]
    if boot.slot:
        arguments += ["pcie_ports=native pcie_port_pm=off suspend.pm_test_delay=1"]
    for number, name in enumerate(boot.adapters, 1):
        options += adapter(boot, name, number)
    return [*options, *shares(boot, kernel), "-append", " ".join([*arguments, *boot.append])]
