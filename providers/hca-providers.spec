# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# providers/package has built the files, and defines the macros whose names start with hca_.
# RPM cannot divert another package's files, so scriptlets put links to ours in their place.

%global ours %{hca_libdir}/hca-providers
%global debug_package %{nil}
%global _build_id_links none

Name:		hca-providers
Version:	%{hca_version}
Release:	%{hca_release}
Summary:	Extended verbs providers for Alibaba ERDMA and Broadcom NetXtreme adapters
License:	(GPL-2.0-only OR Linux-OpenIB) AND (GPL-2.0-only OR BSD-2-Clause OR BSD-3-Clause)
AutoReqProv:	no
Requires:	libibverbs%{?_isa} = %{hca_stock}

%description
The erdma and bnxt_re providers of rdma-core %{hca_stock}, with the verbs that the
drivers of hca-drivers add: re-registration, memory windows on bnxt_re, and on
erdma dma-buf MRs, datagrams, send with invalidate and the reuse of reset QPs.

They take the place of the stock providers until this package is removed.

%install
install -D -t %{buildroot}%{ours} %{hca_files}/*.so
install -D -m 644 -t %{buildroot}/usr/share/licenses/hca-providers %{hca_files}/copyright

# This runs when either package is installed, so also after libibverbs has been reinstalled.
%triggerin -- libibverbs = %{hca_stock}
for file in %{ours}/*.so; do
	stock=%{hca_libdir}/libibverbs/${file##*/}
	[ -f "$stock" ] && [ ! -L "$stock" ] || continue
	# The provider's name never leads nowhere, even if a step fails.
	ln -f "$stock" "$stock.stock" && ln -sf "$file" "$stock.new" &&
		mv -fT "$stock.new" "$stock" || exit
done

# This runs once our files have gone.  A link that still leads somewhere is an upgrade's.
%postun
for saved in %{hca_libdir}/libibverbs/lib*-rdmav*.so.stock; do
	stock=${saved%%.stock}
	[ -e "$saved" ] || continue
	if [ ! -e "$stock" ]; then
		mv -f "$saved" "$stock"
	elif [ ! -L "$stock" ]; then
		rm -f "$saved"
	fi
done

%files
%{ours}
%license /usr/share/licenses/hca-providers
