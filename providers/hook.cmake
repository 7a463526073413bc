# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
#
# Adds our files to two targets of rdma-core's build, whose source stays as it is.
# CMake reads this as CMAKE_PROJECT_INCLUDE, before the targets exist.

set(HCA_DIR "${CMAKE_CURRENT_LIST_DIR}")

# Sets RESULT, and defines a macro of that name for TARGET, if rdma-core's FILE matches REGEX.
function(hca_probe target result file regex)
  file(READ "${CMAKE_SOURCE_DIR}/${file}" text)
  if(text MATCHES "${regex}")
    target_compile_definitions(${target} PRIVATE ${result})
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Gives the provider NAME our files that are named after VERBS.  Our stock.c includes its file
# VERBS, which is therefore not compiled by itself.
function(hca_extend name verbs)
  set(target "${name}-rdmav${IBVERBS_PABI_VERSION}")
  set(stock "${CMAKE_SOURCE_DIR}/providers/${name}")
  list(TRANSFORM ARGN PREPEND "${HCA_DIR}/${name}/" OUTPUT_VARIABLE sources)

  set_source_files_properties("${stock}/${verbs}" TARGET_DIRECTORY ${target}
    PROPERTIES HEADER_FILE_ONLY TRUE)
  target_sources(${target} PRIVATE "${HCA_DIR}/common/ops.c" ${sources})
  target_compile_options(${target} PRIVATE "-iquote${HCA_DIR}" "-iquote${stock}" ${HCA_WERROR})
  target_link_options(${target} PRIVATE "LINKER:--wrap=verbs_set_ops")
  add_dependencies(hca-providers ${target})
endfunction()

function(hca_hook)
  set(erdma "erdma-rdmav${IBVERBS_PABI_VERSION}")
  set(bnxt_re "bnxt_re-rdmav${IBVERBS_PABI_VERSION}")
  add_custom_target(hca-providers)

  hca_extend(erdma erdma_verbs.c stock.c ops.c ah.c cq.c mr.c qp.c send.c)
  target_link_options(${erdma} PRIVATE "LINKER:--wrap=ibv_cmd_create_cq")
  hca_probe(${erdma} HAVE_DMABUF_DRIVER_ATTRS libibverbs/driver.h
    "ibv_cmd_reg_dmabuf_mr[^;]*ibv_command_buffer")

  hca_probe(${bnxt_re} HAVE_GEN_P5 providers/bnxt_re/main.h " gen_p5;")
  hca_probe(${bnxt_re} HAVE_GEN_P5_P7 providers/bnxt_re/main.h " gen_p5_p7;")
  hca_probe(${bnxt_re} HAVE_PSNS_BY_DOORBELL providers/bnxt_re/verbs.c
    "bnxt_re_pull_psn_buff[^;]*false")
  hca_probe(${bnxt_re} HAVE_WC_OPCODE_IN_RECORD providers/bnxt_re/verbs.c "wrid->wc_opcd")
  hca_probe(${bnxt_re} HAVE_QP_EX providers/bnxt_re/verbs.h "bnxt_re_create_qp_ex")
  if(HAVE_QP_EX)
    set(batch batch.c)
  endif()
  hca_extend(bnxt_re verbs.c stock.c ops.c local.c poll.c qp.c send.c window.c ${batch})
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL hca_hook)
