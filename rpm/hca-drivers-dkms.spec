# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# "make rpm" builds this from the checkout, and defines hca_version and hca_release.

Name:		hca-drivers-dkms
Version:	%{hca_version}
Release:	%{hca_release}
Summary:	RDMA drivers for Alibaba ERDMA and Broadcom NetXtreme adapters
License:	GPL-2.0-only OR Linux-OpenIB
BuildArch:	noarch
AutoReqProv:	no
Requires:	bash dkms python3 util-linux
Recommends:	iproute libibverbs libibverbs-utils rdma-core
Suggests:	mokutil

%description
The kernel modules erdma (iWARP and RoCEv2) and bnxt_re (RoCE). DKMS builds
them for each installed kernel that can carry them, where they replace the
kernel's modules of the same names. The rdma-core libraries, NVMe over Fabrics,
iSER and NFS use them unchanged.

The hca-doctor command tells whether the adapters are ready, and what to do if
they are not. The hca-settings command applies the adapters' lasting settings.

%install
scripts/install sources %{buildroot}/usr/src/hca-drivers-%{version}
scripts/install helpers %{buildroot}
install -D -t %{buildroot}/usr/bin tools/hca-doctor/hca-doctor
install -D -m 644 -t %{buildroot}/usr/share/man/man1 tools/hca-doctor/hca-doctor.1
install -D -m 644 -t %{buildroot}/usr/share/man/man8 tools/hca-settings/hca-settings.8
mkdir -p %{buildroot}/usr/sbin
ln -s ../lib/udev/hca-settings %{buildroot}/usr/sbin/hca-settings

# Two owners of one DKMS module would undo each other's work.
%pre
if [ -e /usr/local/bin/hca-doctor ]; then
	echo 'hca-drivers: "make install" has installed these drivers; run "make uninstall" first.' >&2
	exit 1
fi

# This runs after the old package of an upgrade has taken its modules away.
%posttrans
status=0
[ -d /var/lib/dkms/hca-drivers/%{version} ] || dkms add hca-drivers/%{version} || exit
for headers in /lib/modules/*/build/include; do
	[ -d "$headers" ] || continue
	release=${headers#/lib/modules/}
	release=${release%%%%/*}
	# DKMS's status is 77 for a kernel that cannot carry the drivers.
	dkms install hca-drivers/%{version} -k "$release" || [ $? = 77 ] || status=1
done
[ -n "${release-}" ] || echo 'hca-drivers: no kernel has its headers: dnf install kernel-devel' >&2
exit $status

%preun
[ ! -d /var/lib/dkms/hca-drivers/%{version} ] || dkms remove hca-drivers/%{version} --all

%files
%license COPYING LICENSES
%doc Documentation/*
/usr/bin/hca-doctor
/usr/lib/dracut/modules.d/90hca-drivers
/usr/lib/udev/hca-settings
/usr/lib/udev/rules.d/61-hca-drivers.rules
/usr/lib/udev/rules.d/62-hca-settings.rules
/usr/sbin/hca-settings
/usr/share/man/man1/hca-doctor.1*
/usr/share/man/man8/hca-settings.8*
/usr/src/hca-drivers-%{version}
