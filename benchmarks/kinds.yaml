# Model-labelled survivors, for kinds.py. `dismissed`: a maintainer would pass over it unread.
# `matters`: it changes behaviour that matters. `read`: neither. The rules were tuned on `tuning`.
tuning:
  cachetools/LFUCache.__touch:term.delete:8a93c01e: read, perhaps equivalent
  cachetools/LFUCache.__touch:term.delete:b12d07ff: read, perhaps equivalent
  cachetools/_TimedCache.__len__:argument.removal:3e973ca9: read, perhaps equivalent
  cachetools/_TimedCache.get:argument.removal:f79ac782: matters, an argument is lost or misplaced
  cachetools/TTLCache.__contains__:statement.delete:5c6fd415: matters, a wrong result
  cachetools/TTLCache.__setitem__:statement.delete:609def0e: matters, expiry or eviction
  cachetools/TTLCache.__setitem__:statement.delete:189de9ae: matters, expiry or eviction
  cachetools/TTLCache.__iter__:operator:8e5b1811: matters, expiry or eviction
  cachetools/TTLCache.__setstate__:statement.delete:445aa735: matters, expiry or eviction
  cachetools/TLRUCache.__contains__:statement.delete:a7fe15c0: matters, a wrong result
  cachetools/TLRUCache.__getitem__:name:8ce0f235: read, perhaps equivalent
  cachetools/TLRUCache.__iter__:term.delete:b806a313: matters, expiry or eviction
  cachetools/TLRUCache.popitem:statement.delete:9362da5f: matters, expiry or eviction
  cachetools/module:string.lower:c6eb035a: dismissed, a named tuple's name
  cachetools/module:string.upper:96fbdeec: dismissed, a named tuple's name
  cachetools/module:string.wrap:6e0f88c8: matters, a public field
  cachetools/_condition.wrapper:argument.removal:e239d314: matters, an argument is lost or misplaced
  cachetools/_condition.wrapper:statement.delete:38b9c0d5: matters, concurrency
  cachetools/_locked.wrapper:argument.removal:17eaf481: matters, an argument is lost or misplaced
  cachetools/_locked.wrapper:argument.removal:7a093faf: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:26699034: matters, an argument is lost or misplaced
  cachetools/_wrapper:statement.delete:26ff1f5d: matters, a wrapper's attributes
  cachetools/_wrapper:assignment:fb497196: dismissed, a placeholder
  cachetools/_DeprecatedDescriptorBase.__init__:statement.delete:4d72ba5a: matters, a wrapper's attributes
  cachetools/_DeprecatedDescriptorBase.__init__:assignment:1f99fbd7: matters, a wrapper's attributes
  cachetools/_locked_info.Descriptor.Wrapper.__init__:argument.removal:0e7411f8: matters, a wrapper's attributes
  cachetools/_condition.wrapper:argument.removal:009985c0: matters, an argument is lost or misplaced
  cachetools/_condition.Descriptor.Wrapper.__init__:argument.removal:e161a11e: matters, a wrapper's attributes
  cachetools/_locked.wrapper:argument.removal:441c8085: matters, an argument is lost or misplaced
  cachetools/_locked:argument.removal:82979895: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:e3ac5472: matters, an argument is lost or misplaced
  cachetools/_unlocked.wrapper:argument.removal:cfc0e31c: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:00feb724: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.swap:8a154fa7: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:981da671: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:9ce330d5: matters, an argument is lost or misplaced
  cachetools/_wrapper:argument.removal:0b8e3ea3: matters, a wrapper's attributes
  cachetools/_cache.decorator:argument.removal:1eb99830: matters, concurrency
  cachetools/rr_cache:number:3027c0a0: dismissed, a cache's size
  cachetools/_HashedTuple.__hash__:assignment:56ca4522: read, perhaps equivalent
  cachetools/_HashedTuple.__radd__:argument.swap:20ee414d: matters, keys collide
  cachetools/hashkey:term.delete:3abef3b5: matters, keys collide
  cachetools/typedkey:term.delete:d01f6195: matters, keys collide
  humanize/module:string.wrap:645639bf: matters, a wrong result
  humanize/module:string.wrap:3f919130: matters, a wrong result
  humanize/get_translation:argument.removal:c744f1db: matters, a wrong result
  humanize/module:string.upper:b347bc2d: dismissed, a table's spelling
  humanize/clamp:operator:42e5f8ae: matters, a wrong result
  humanize/metric:number:c1908441: matters, a wrong result
  humanize/naturaldelta:argument.removal:302a121a: matters, a wrong result
  python-dotenv/run_command:argument.removal:aa0765c0: matters, a wrong result
  python-dotenv/DotEnv.__init__:name:14f41645: matters, a public default
  python-dotenv/resolve_variables:statement.delete:cb513dae: matters, a wrong result
  python-dotenv/find_dotenv:name:3ab3ec54: matters, a public default
  python-dotenv/find_dotenv._is_interactive:name:acd40fc4: matters, a wrong result
  python-dotenv/Atom.__ne__:operator.unary:3a37cb34: matters, a wrong result
  python-semver/main:number:1a1100f5: read, perhaps equivalent
  python-semver/deprecated:argument.removal:c18f0141: dismissed, a warning's text
  python-semver/bump_prerelease:string.upper:ea4a7b5b: matters, a public default
  python-semver/module:argument.removal:17416c49: dismissed, a warning's text
  python-semver/module:string.upper:f9c7f747: dismissed, a warning's text
  python-semver/module:string.wrap:22f81662: dismissed, a warning's text
  python-semver/module:argument.removal:b39daec4: dismissed, a warning's text
  python-semver/module:argument.removal:b0fb7fa3: dismissed, a warning's text
  python-semver/module:argument.removal:21a11899: dismissed, a warning's text
  python-semver/module:argument.removal:a3983733: dismissed, a warning's text
  python-semver/module:argument.removal:2f6481a7: dismissed, a warning's text
  python-semver/module:string.wrap:d1675ea4: dismissed, a warning's text
  python-semver/createparser:string.wrap:2f85a2c6: dismissed, version text
  python-semver/createparser:string.upper:eee5b255: dismissed, version text
  python-semver/createparser:argument.removal:35cc26ae: matters, a subcommand breaks
  python-semver/createparser:statement.delete:722730e1: matters, a subcommand breaks
  python-semver/Version.bump_build:string.upper:ac9084b1: matters, a public default
  python-semver/Version.next_version:term.delete:0b7edc64: matters, a wrong result
  python-semver/Version.__getitem__:term.delete:cb1e3ced: read, perhaps equivalent
  python-semver/Version.__hash__:argument.removal:ff0e5997: matters, keys collide
  tenacity/BaseAction:assignment:bbb3c81d: dismissed, a placeholder
  tenacity/BaseRetrying.__iter__:argument.removal:c848b827: read, perhaps equivalent
  tenacity/RetryCallState.__init__:assignment:55e769ca: dismissed, a placeholder
  tenacity/is_coroutine_callable:assignment:6f583ba2: matters, a wrong result
  tenacity/AsyncRetrying.__call__:argument.removal:f3c0637a: matters, an argument is lost or misplaced
  tenacity/retry_base.__ror__:argument.removal:952f2816: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:dbd08ff8: matters, an argument is lost or misplaced
  tenacity/TornadoRetrying.__call__:argument.removal:76f9ff92: matters, an argument is lost or misplaced
  cachetools/Cache.__setitem__:argument.removal:57e62143: dismissed, wording
  cachetools/Cache.__setitem__:string.wrap:e938fa81: dismissed, wording
  cachetools/Cache.__missing__:argument.removal:ecdab05d: read, the key in a KeyError
  cachetools/LFUCache.popitem:string.wrap:157cdeb4: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:fe7dbefa: dismissed, wording
  cachetools/LRUCache.popitem:string.wrap:82a042f3: dismissed, wording
  cachetools/LRUCache.popitem:argument.removal:2bf4d94a: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:12b470e9: dismissed, wording
  cachetools/RRCache.popitem:argument.removal:e98d888d: dismissed, wording
  cachetools/TTLCache.popitem:string.wrap:6fcceeda: dismissed, wording
  cachetools/TTLCache.popitem:argument.removal:f7c60d95: dismissed, wording
  cachetools/TLRUCache.__delitem__:argument.removal:4fd234b6: read, the key in a KeyError
  cachetools/_DescriptorBase.__get__:argument.removal:91bb7d78: dismissed, wording
  cachetools/_DescriptorBase.__get__:number:c4a9e203: dismissed, stacklevel
  cachetools/_DescriptorBase.__get__:argument.removal:a91bf24e: dismissed, wording
  humanize/module:string.wrap:8b255116: dismissed, no effect
  python-dotenv/run_command:string.wrap:24420d29: matters, breaks Windows
  python-dotenv/run_command:statement.delete:781c9d02: matters, the command fails silently
  python-dotenv/unset_key:string.upper:80fd8763: dismissed, no effect
  python-dotenv/Reader.read:string.upper:fb65521a: dismissed, wording
  python-dotenv/Variable.__repr__:statement.delete:aa07e5d4: matters, repr raises
  python-semver/deprecated.wrapper:string.wrap:5b4b7297: dismissed, wording
  python-semver/deprecated.wrapper:operator.unary:5501f4b2: dismissed, wording
  python-semver/deprecated.wrapper:statement.delete:15725a67: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:e071236a: dismissed, wording
  python-semver/deprecated.wrapper:assignment:fbc8f4b3: dismissed, wording
  python-semver/deprecated.wrapper:term.delete:9fce211a: dismissed, wording
  python-semver/deprecated.wrapper:argument.removal:7c313f8f: dismissed, typing
  python-semver/deprecated.wrapper:argument.removal:778fbd27: dismissed, wording
  python-semver/module:assignment:04026551: dismissed, typing
  python-semver/module:argument.removal:ff26af26: dismissed, typing
  python-semver/cmd_check:string.upper:05a567bb: dismissed, wording
  python-semver/createparser:argument.removal:5ddea37c: dismissed, wording
  python-semver/createparser:argument.removal:2c4ff5bf: dismissed, wording
  python-semver/createparser:string.upper:2cdd58db: dismissed, wording
  python-semver/createparser:argument.removal:0738d603: dismissed, wording
  python-semver/createparser:argument.removal:2349b229: dismissed, wording
  python-semver/createparser:argument.removal:7dbbeeea: dismissed, wording
  python-semver/createparser:argument.removal:a53eb519: dismissed, wording
  python-semver/createparser:argument.removal:037a81fd: dismissed, wording
  python-semver/createparser:string.lower:5c08514e: dismissed, wording
  python-semver/createparser:argument.removal:1dabee50: dismissed, wording
  python-semver/createparser:string.upper:0949a449: dismissed, wording
  python-semver/createparser:string.lower:ab508eb4: dismissed, wording
  python-semver/createparser:string.upper:fa3492fa: dismissed, wording
  python-semver/process:statement.delete:bfe3316e: matters, the command fails silently
  python-semver/main:argument.removal:e1266b33: dismissed, wording
  python-semver/main:argument.removal:270c36bb: dismissed, wording
  python-semver/module:string.wrap:fb3eb757: dismissed, typing
  python-semver/module:string.upper:2b9df3bf: dismissed, typing
  python-semver/module:argument.removal:bc8e1389: dismissed, typing
  python-semver/module:string.lower:2b9de64b: dismissed, typing
  python-semver/module:argument.removal:3e6ef5c3: dismissed, typing
  python-semver/module:argument.removal:9e484bc3: dismissed, typing
  python-semver/Version.compare:argument.removal:7b48f313: dismissed, wording
  python-semver/Version.__getitem__:argument.removal:0047cb31: dismissed, typing
  python-semver/Version.__getitem__:string.wrap:a1f890e4: dismissed, wording
  python-semver/Version.match:string.upper:976da196: dismissed, wording
  python-semver/Version.parse:string.lower:8251aeef: dismissed, no effect
  tenacity/module:argument.removal:468f0967: dismissed, typing
  tenacity/BaseRetrying._post_stop_check_actions.exc_check:argument.removal:90227976: dismissed, typing
  tenacity/after_log.log_it:assignment:e908f42f: dismissed, a log
  tenacity/module:string.upper:809424de: dismissed, typing
  tenacity/module:argument.removal:8ffc8637: dismissed, typing
  tenacity/module:string.lower:f7808d0d: dismissed, typing
  tenacity/wait_exception.__call__:string.wrap:6c2bfbc3: dismissed, wording
  tenacity/wait_exponential_jitter.__init__:string.upper:b5cd81c8: dismissed, wording
measuring:
  humanize/module:string.wrap:34561d2a: read
  humanize/module:string.upper:a3449b08: read
  humanize/module:string.wrap:9d7cb550: read
  humanize/_format_not_finite:term.delete:568b7b61: read
  humanize/_format_not_finite:operator:05deb72c: read
  humanize/_format_not_finite:number:b5b1f77e: read
  humanize/ordinal:operator:2defecf8: read
  humanize/ordinal:string.wrap:2594789c: read
  humanize/intcomma:string.wrap:aad2048b: read
  humanize/intcomma:statement.delete:6724f3e5: read
  humanize/intcomma:term.delete:79a0334d: read
  humanize/module:number:a3119157: read
  humanize/module:string.upper:c6d1b314: read
  humanize/module:argument.removal:1d54621f: read
  humanize/module:string.upper:a8eead3f: read
  humanize/module:string.wrap:0ed5c874: read
  humanize/module:string.upper:871f37f7: read
  humanize/intword:string.upper:cab020d3: dismissed, no effect
  humanize/intword:function.swap:36c06621: read
  humanize/intword:argument.swap:dce335f4: read
  humanize/clamp:term.delete:f91ace31: read
  humanize/metric:term.delete:ba70612a: read
  humanize/metric:term.delete:700ceb87: read
  humanize/metric:operator:8fa41e87: read
  humanize/metric:number:10f654cb: read
  humanize/metric:string.wrap:672b87d7: read
  more-itertools/module:assignment:5059933f: read
  more-itertools/module:statement.delete:111a14ab: dismissed, an old Python
  more-itertools/consume:argument.removal:81a3fcac: read
  more-itertools/powerset:number:5bb3c71f: read
  more-itertools/unique_justseen:statement.delete:a3c9026a: read
  more-itertools/nth_combination:operator:8f560feb: read
  more-itertools/nth_combination:operator:19131414: read
  more-itertools/triplewise:argument.removal:6a67ce39: read
  more-itertools/triplewise:argument.removal:6f58a3f1: read
  more-itertools/sliding_window:condition.negate:30324a72: dismissed, only speed
  more-itertools/sliding_window:operator:6f5f639c: dismissed, only speed
  more-itertools/iter_index:number:5cf4a3e9: read
  more-itertools/iter_index:argument.removal:ec788f83: read
  more-itertools/iter_index:term.delete:5b0ae0dd: read
  more-itertools/totient:operator:01f4340b: read
  more-itertools/module:number:a590801c: dismissed, a published table of constants
  more-itertools/module:number:4fda9e6c: dismissed, a published table of constants
  more-itertools/module:number:4d65c711: dismissed, a published table of constants
  more-itertools/module:number:cc4283f7: dismissed, a published table of constants
  more-itertools/module:number:7c0402df: dismissed, a published table of constants
  more-itertools/module:number:1ccfe662: dismissed, a published table of constants
  more-itertools/module:number:d70c1311: dismissed, a published table of constants
  more-itertools/module:number:6ed8135e: dismissed, a published table of constants
  more-itertools/module:number:46989e8c: dismissed, a published table of constants
  more-itertools/module:number:83b3ca59: dismissed, a published table of constants
  more-itertools/_strong_probable_prime:term.delete:fcc15ef2: dismissed, a guard that cannot fire
  more-itertools/_strong_probable_prime:operator:dfd5b55c: dismissed, a guard that cannot fire
  more-itertools/_strong_probable_prime:operator:92ca1c30: read
  more-itertools/is_prime:number:d466ac25: read
  more-itertools/is_prime:operator:233a51ff: read
  more-itertools/is_prime:operator:474573a3: read
  more-itertools/is_prime:number:203e46ef: read
  more-itertools/is_prime:term.delete:2114c082: read
  more-itertools/is_prime:number:06460aa2: read
  more-itertools/is_prime:operator:09aee7d1: read
  more-itertools/_running_median_minheap_and_maxheap:statement.delete:9ca7a67a: read
  more-itertools/_running_median_minheap_only:statement.delete:f7cb15c5: read
  more-itertools/_windowed_running_min:statement.delete:47cf695f: read
  packaging/module:string.upper:6143d800: read
  packaging/ArchiveInfo:assignment:a4faeabf: read
  packaging/DirectUrl._from_dict:string.upper:60e145bf: dismissed, part of a message
  packaging/DirectUrl.to_dict:term.delete:52e0c762: read
  packaging/module:argument.removal:64a64158: dismissed, no effect
  packaging/parse_sdist_filename:operator:100a6afb: read
  packaging/parse_sdist_filename:string.upper:9c5c9bd8: dismissed, no effect
  python-dotenv/module:number:5f9a38cd: read
  python-dotenv/set_value:statement.delete:70ad81ce: read
  python-dotenv/unset:assignment:fc1bdda7: read
  python-dotenv/run:statement.delete:6ee5ef3a: read
  python-dotenv/run:argument.removal:abb26e8f: read
  python-dotenv/run:number:0599137f: read
  python-dotenv/run_command:name:eb4414cc: read
  python-dotenv/run_command:argument.removal:7deedfc0: read
  python-dotenv/run_command:argument.removal:d5509b34: read
  python-dotenv/Atom.__ne__:statement.delete:22ac4103: read
  python-dotenv/Variable.__eq__:statement.delete:87713179: read
  python-semver/Version.bump_build:keyword:c3a07c7f: read
  python-semver/Version.match:number:54042228: read
  python-semver/Version.match:number:309cb990: read
  python-semver/Version.replace:term.delete:21cdb47c: read
  tenacity/find_ordinal:statement.delete:606b10b8: read
  tenacity/get_callback_name:argument.removal:5df6b500: read
  tenacity/get_callback_name:condition.negate:bd1480e1: read
  tenacity/retry_base.__and__:argument.removal:b5f7a557: read
  tenacity/retry_base.__or__:argument.removal:bef4f2ee: read
  tenacity/retry_base.__or__:argument.removal:941918c6: read
  tenacity/retry_if_exception.__call__:statement.delete:4e2fd542: dismissed, a guard that cannot fire
  tenacity/retry_unless_exception_type.__call__:statement.delete:949f34a6: dismissed, a guard that cannot fire
  tenacity/retry_if_exception_cause_type.__call__:statement.delete:f3b66e0c: dismissed, a guard that cannot fire
  tenacity/retry_if_not_result.__call__:statement.delete:65e4be12: dismissed, a guard that cannot fire
  tenacity/retry_any.__ror__:argument.removal:9641bb35: read
  tenacity/retry_all.__rand__:argument.removal:303a19d2: read
  tenacity/retry_all.__rand__:argument.removal:389b3405: read
  tenacity/_stop_never.__call__:statement.delete:b4abb9b5: dismissed, no effect
  humanize/module:assignment:bf35a64f: dismissed
  humanize/module:string.wrap:3361d292: dismissed
  humanize/module:string.upper:d4c40a9f: dismissed
  more-itertools/module:assignment:15b155b2: dismissed
  more-itertools/tail:argument.removal:89f8b62e: dismissed
  more-itertools/tail:string.upper:fb1189db: dismissed
  more-itertools/grouper:argument.removal:07fc6597: dismissed
  more-itertools/grouper:string.lower:31b9c900: dismissed
  more-itertools/grouper:string.upper:54b3deae: dismissed
  more-itertools/sliding_window:argument.removal:e056276a: dismissed
  more-itertools/_batched:argument.removal:c53ddec9: dismissed
  more-itertools/_batched:string.wrap:07d9b456: dismissed
  more-itertools/_batched:string.upper:7dd15260: dismissed
  more-itertools/_batched:argument.removal:e3e73e67: dismissed
  more-itertools/_batched:string.wrap:20446544: dismissed
  more-itertools/_batched:string.upper:592f08f3: dismissed
  more-itertools/module:number:0aa798ee: dismissed
  more-itertools/running_mean:argument.removal:fbe515ac: dismissed
  more-itertools/running_mean:string.upper:7ea66026: dismissed
  more-itertools/random_derangement:string.lower:4dc27b4d: dismissed
  more-itertools/random_derangement:string.wrap:5d952ce7: dismissed
  more-itertools/random_derangement:string.upper:d3f8fc9f: dismissed
  packaging/module:assignment:ef65a090: dismissed
  packaging/module:argument.removal:53caa329: dismissed
  packaging/module:assignment:13fa5ae7: dismissed
  packaging/module:argument.removal:32d7e071: dismissed
  packaging/module:argument.removal:ab383281: dismissed
  packaging/DirectUrl._from_dict:string.wrap:68d05df8: dismissed
  packaging/module:assignment:4ccddd9c: dismissed
  packaging/module:string.lower:bb3bde2f: dismissed
  packaging/module:argument.removal:e4d6cf6a: dismissed
  packaging/canonicalize_name:argument.removal:c7f73179: dismissed
  packaging/parse_wheel_filename:argument.removal:8fd3432d: dismissed
  packaging/parse_wheel_filename:argument.removal:d5e71d72: dismissed
  packaging/parse_wheel_filename:argument.removal:6ce93eb0: dismissed
  packaging/parse_wheel_filename:argument.removal:445587ee: dismissed
  packaging/parse_wheel_filename:argument.removal:37ae4009: dismissed
  packaging/parse_wheel_filename:argument.removal:f931c084: dismissed
  packaging/parse_wheel_filename:argument.removal:353c36a2: dismissed
  packaging/parse_sdist_filename:argument.removal:4b06d115: dismissed
  packaging/parse_sdist_filename:argument.removal:40d7bcc4: dismissed
  packaging/parse_sdist_filename:argument.removal:7302de61: dismissed
  python-dotenv/module:operator:f3a80126: matters, the test for Windows
  python-dotenv/module:string.wrap:f5f2bbd0: matters, the test for Windows
  python-dotenv/module:string.upper:97691c46: matters, the test for Windows
  python-dotenv/module:argument.removal:648b57b5: dismissed
  python-dotenv/module:string.lower:9e437cfa: dismissed
  python-dotenv/module:string.upper:8d661088: dismissed
  python-dotenv/module:string.wrap:4327c200: dismissed
  python-dotenv/run_command:string.upper:f404aee9: matters, the test for Windows
  python-dotenv/run_command:argument.removal:fe7b508d: dismissed
  python-dotenv/run_command:argument.removal:13ee1cfc: read
  python-dotenv/run_command:argument.removal:658bd5b5: read
  python-semver/module:string.upper:25c98457: dismissed
  python-semver/module:string.lower:2508e5f2: dismissed
  python-semver/module:assignment:e965f7a5: dismissed
  python-semver/module:argument.removal:52ea71d6: dismissed
  python-semver/module:string.upper:b8aa75ae: dismissed
  python-semver/module:assignment:71b454e4: dismissed
  python-semver/module:argument.removal:896b6ed9: dismissed
  python-semver/module:argument.swap:aa5fe426: dismissed
  python-semver/module:argument.removal:75f41421: dismissed
  python-semver/module:argument.removal:7ed34be8: dismissed
  python-semver/module:argument.swap:199568e9: dismissed
  python-semver/module:argument.removal:dfdc40b8: dismissed
  python-semver/Version.__init__:string.lower:bf2eb869: dismissed
  python-semver/Version.__init__:argument.removal:714728f4: dismissed
  python-semver/Version.minor:string.wrap:805836dd: dismissed
  python-semver/Version.patch:string.wrap:c42198f7: dismissed
  python-semver/Version.prerelease:string.wrap:41413c8b: dismissed
  python-semver/Version.compare:argument.removal:bd32f64b: dismissed
  python-semver/Version.next_version:argument.removal:97eb252f: dismissed
  python-semver/Version.__getitem__:string.wrap:030405e3: dismissed
  python-semver/Version.match:string.wrap:5d17ed46: dismissed
  python-semver/Version.match:string.wrap:b799c123: dismissed
  python-semver/Version.match:string.wrap:cbd58d7c: dismissed
  python-semver/Version.match:string.upper:32072013: dismissed
  python-semver/Version.parse:argument.removal:47b570d6: dismissed
  python-semver/Version.parse:string.wrap:a8c685cb: dismissed
  python-semver/Version.parse:operator:a6c1dfae: dismissed
  python-semver/Version.replace:string.wrap:c420bcb0: dismissed
  tenacity/module:assignment:5cb04adf: dismissed
  tenacity/module:assignment:f8cdc7ff: dismissed
  tenacity/retry_if_exception.__call__:argument.removal:668574c9: dismissed
  tenacity/retry_if_exception.__call__:string.upper:a3bd539c: dismissed
  tenacity/retry_if_exception.__call__:string.lower:0983e304: dismissed
  tenacity/retry_unless_exception_type.__call__:string.wrap:2ccedfad: dismissed
  tenacity/retry_unless_exception_type.__call__:string.upper:facda91a: dismissed
  tenacity/retry_unless_exception_type.__call__:argument.removal:2903dec1: dismissed
  tenacity/retry_unless_exception_type.__call__:string.upper:788351e4: dismissed
  tenacity/retry_if_exception_cause_type.__call__:argument.removal:e531d555: dismissed
  tenacity/retry_if_result.__call__:string.upper:9ad9d335: dismissed
  tenacity/retry_if_exception_message.__init__:argument.removal:38da41a2: dismissed
  tenacity/retry_if_not_exception_message.__call__:argument.removal:a19acbab: dismissed
  tenacity/retry_if_not_exception_message.__call__:string.upper:c96f6116: dismissed
  tenacity/retry_if_not_exception_message.__call__:string.wrap:f6fa34a3: dismissed
  tenacity/retry_if_not_exception_message.__call__:string.upper:3d882ca3: dismissed
  tenacity/retry_if_not_exception_message.__call__:string.lower:900b3ee2: dismissed
  tenacity/module:assignment:c0e2e113: dismissed
  tenacity/module:string.lower:5a408e6b: dismissed
