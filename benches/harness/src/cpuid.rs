//! Hides AVX-512 from this process, for suites whose crates choose their kernels at run time.
//!
//! Linux can make the CPUID instruction fault. The fault's handler then answers in its place, without
//! AVX-512. Threads inherit the setting, and a program that this one starts does not.

use anyhow::Result;

/// Call this first in `main`: the standard library and the hash crates ask once and remember.
pub fn hide_avx512() -> Result<()> {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    faulting::start()?;
    #[cfg(target_arch = "x86_64")]
    anyhow::ensure!(
        !is_x86_feature_detected!("avx512f"),
        "--avx2 cannot hide AVX-512 here: it needs Linux, and a build whose RUSTFLAGS do not enable it"
    );
    Ok(())
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[allow(unsafe_code)]
mod faulting {
    use std::arch::x86_64::__cpuid_count;
    use std::{io, mem, ptr};

    use anyhow::{Result, ensure};
    use libc::{REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RIP, c_int, c_long, c_void};

    const ARCH_SET_CPUID: c_long = 0x1012;
    const CPUID_OPCODE: [u8; 2] = [0x0f, 0xa2];
    /// The leaf and subleaf whose EBX lists AVX-512.
    const EXTENDED_FEATURES: (u32, u32) = (7, 0);
    const AVX512F: u32 = 1 << 16;
    const AVX512IFMA: u32 = 1 << 21;
    const AVX512VL: u32 = 1 << 31;

    pub(super) fn start() -> Result<()> {
        if __cpuid_count(EXTENDED_FEATURES.0, EXTENDED_FEATURES.1).ebx & AVX512F == 0 {
            return Ok(());
        }
        // SAFETY: zeros are a valid `sigaction`, and `answer` has the signature of SA_SIGINFO.
        let installed = unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            action.sa_sigaction = answer as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO;
            libc::sigaction(libc::SIGSEGV, &action, ptr::null_mut()) == 0
        };
        ensure!(
            installed && allow_cpuid(false),
            "--avx2 needs CPUID faulting to hide AVX-512, and this machine refuses it: {}",
            io::Error::last_os_error()
        );
        Ok(())
    }

    fn allow_cpuid(allowed: bool) -> bool {
        // SAFETY: the call takes no pointer, and changes only what CPUID does on this thread.
        unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_SET_CPUID, c_long::from(allowed)) == 0 }
    }

    unsafe extern "C" fn answer(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        // SAFETY: the kernel passes a handler its own copy of the interrupted thread's context.
        let registers = unsafe { &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
        let instruction = registers[REG_RIP as usize] as *const [u8; 2];
        // SAFETY: `info` is valid too. SI_KERNEL means that an instruction was fetched and refused.
        if unsafe { (*info).si_code != libc::SI_KERNEL || *instruction != CPUID_OPCODE } {
            // SAFETY: the default action is always valid. The fault repeats, and ends the process.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
            return;
        }
        let leaf = registers[REG_RAX as usize] as u32;
        let subleaf = registers[REG_RCX as usize] as u32;
        allow_cpuid(true);
        let mut result = __cpuid_count(leaf, subleaf);
        allow_cpuid(false);
        if (leaf, subleaf) == EXTENDED_FEATURES {
            result.ebx &= !(AVX512F | AVX512IFMA | AVX512VL);
        }
        registers[REG_RAX as usize] = result.eax.into();
        registers[REG_RBX as usize] = result.ebx.into();
        registers[REG_RCX as usize] = result.ecx.into();
        registers[REG_RDX as usize] = result.edx.into();
        registers[REG_RIP as usize] += CPUID_OPCODE.len() as i64;
    }
}
